//! Sheep graze, wolves hunt the nearest, and ponds turn their visitors blue.
//!
//!     cargo run --release --manifest-path examples/bevy/Cargo.toml

use bevy::prelude::*;
use sectorgrid::prelude::*;
use sectorgrid_bevy::{
    Bodies, Entered, Follow, Left, SectorgridPlugin, Tracked, Trigger, draw_sectors,
};

const FIELD: Vec2 = vec2(1200.0, 640.0);
const SHEEP: Groups = Groups::bit(0);
const WOLVES: Groups = Groups::bit(1);
const FLOCK: usize = 700;

#[derive(Component)]
struct Sheep {
    velocity: Vec2,
    ponds: u32,
}

#[derive(Component)]
struct Wolf;

fn main() -> Result<AppExit, sectorgrid::Error> {
    let layout = Layout::covering(Aabb2::around(Vec2::ZERO, FIELD / 2.0), 40.0)?;
    Ok(App::new()
        .add_plugins((DefaultPlugins, SectorgridPlugin::new(layout, 8.0)?))
        .insert_resource(ClearColor(Color::srgb(0.06, 0.07, 0.09)))
        .add_systems(Startup, populate)
        .add_systems(Update, (hunt, breed, graze).chain())
        .add_systems(PostUpdate, (wade, draw_sectors, draw_animals).chain().after(Follow))
        .run())
}

fn populate(mut commands: Commands) {
    commands.spawn(Camera2d);
    for x in [-400.0, 0.0, 400.0] {
        let pond = Trigger { radius: 90.0, groups: SHEEP };
        commands.spawn((pond, Transform::from_xyz(x, x * 0.3, 0.0)));
        let wolf = Tracked { radius: 8.0, groups: WOLVES };
        commands.spawn((Wolf, wolf, Transform::from_xyz(x, -250.0, 0.0)));
    }
}

/// Keeps the flock at its size. Each lamb is a golden angle on from the last.
fn breed(mut commands: Commands, flock: Query<(), With<Sheep>>, mut born: Local<u16>) {
    for _ in flock.count()..FLOCK {
        *born = born.wrapping_add(1);
        let way = Vec2::from_angle(f32::from(*born) * 2.4);
        let place = way * FIELD * (f32::from(*born % 97) / 200.0);
        commands.spawn((
            Sheep { velocity: way.perp() * 30.0, ponds: 0 },
            Tracked { radius: 3.0, groups: SHEEP },
            Transform::from_translation(place.extend(0.0)),
        ));
    }
}

fn graze(time: Res<Time>, mut flock: Query<(&mut Transform, &mut Sheep)>) {
    for (mut transform, mut sheep) in &mut flock {
        let here = transform.translation.xy();
        let turned_back = sheep.velocity.copysign(-here);
        sheep.velocity = Vec2::select(here.abs().cmpgt(FIELD * 0.48), turned_back, sheep.velocity);
        transform.translation += (sheep.velocity * time.delta_secs()).extend(0.0);
    }
}

fn hunt(
    mut commands: Commands,
    time: Res<Time>,
    bodies: Res<Bodies>,
    mut wolves: Query<(&mut Transform, &Tracked), With<Wolf>>,
) {
    for (mut transform, wolf) in &mut wolves {
        let here = transform.translation.xy();
        let Some(prey) = bodies.nearest(here, f32::INFINITY, SHEEP) else { continue };
        if prey.distance <= wolf.radius {
            // Another wolf may have caught it in this frame too.
            commands.entity(bodies[prey.id]).try_despawn();
        } else if let Some(body) = bodies.body(prey.id) {
            let there = here.move_towards(body.position().into(), 70.0 * time.delta_secs());
            transform.translation = there.extend(0.0);
        }
    }
}

fn wade(
    mut entered: MessageReader<Entered>,
    mut left: MessageReader<Left>,
    mut flock: Query<&mut Sheep>,
) {
    let changes = entered.read().map(|visit| (visit.body, 1));
    for (body, change) in changes.chain(left.read().map(|visit| (visit.body, -1))) {
        // One that was eaten leaves too.
        if let Ok(mut sheep) = flock.get_mut(body) {
            sheep.ponds = sheep.ponds.saturating_add_signed(change);
        }
    }
}

fn draw_animals(
    mut gizmos: Gizmos,
    animals: Query<(&Transform, &Tracked, Option<&Sheep>)>,
    ponds: Query<(&Transform, &Trigger)>,
) {
    let (water, blood) = (Color::srgb(0.25, 0.7, 1.0), Color::srgb(1.0, 0.3, 0.25));
    for (transform, pond) in &ponds {
        gizmos.circle_2d(transform.translation.xy(), pond.radius, water).resolution(64);
    }
    for (transform, animal, sheep) in &animals {
        let colour = match sheep {
            Some(Sheep { ponds: 0, .. }) => Color::WHITE,
            Some(_) => water,
            None => blood,
        };
        gizmos.circle_2d(transform.translation.xy(), animal.radius, colour).resolution(10);
    }
}
