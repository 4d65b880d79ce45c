//! A flock walks from pond to pond through gates that open and shut, and wolves hunt the nearest
//! sheep. The whole game runs in `FixedUpdate`.
//!
//!     cargo run --release --manifest-path integrations/bevy/Cargo.toml --features demo --example pasture

use bevy::prelude::*;
use sectorgrid_bevy::sectorgrid::{self, movement::NavGrid, prelude::*};
use sectorgrid_bevy::*;

const FIELD: Vec2 = vec2(1200.0, 640.0);
const PONDS: [Vec2; 3] = [vec2(-400.0, -120.0), vec2(400.0, 120.0), Vec2::ZERO];
const SHEEP: Groups = Groups::bit(0);
const WOLVES: Groups = Groups::bit(1);
const FLOCK: usize = 400;
const WALKING_SPEED: f32 = 70.0;
const WADING_SPEED: f32 = 40.0;

#[derive(Component)]
struct Sheep {
    has_arrived: bool,
}

#[derive(Component)]
struct Wolf {
    meal: Timer,
}

#[derive(Component)]
struct Gate;

/// The index of the pond that the flock is heading for.
#[derive(Resource, Default)]
struct Destination(usize);

fn main() -> Result<AppExit, sectorgrid::Error> {
    let field = Aabb2::around(Vec2::ZERO, FIELD / 2.0);
    let layers = SectorgridPlugin::new(Layout::covering(field, 40.0)?, 8.0)?;
    let crowd = CrowdPlugin::new(NavGrid::new(Layout::covering(field, 20.0)?, 8.0)?);
    Ok(App::new()
        .add_plugins((DefaultPlugins, layers, crowd))
        .insert_resource(ClearColor(Color::srgb(0.06, 0.07, 0.09)))
        .init_resource::<Destination>()
        .add_systems(Startup, populate)
        .add_systems(FixedUpdate, (swing_gates, herd, wade, breed, hunt).chain())
        .add_systems(
            PostUpdate,
            (draw_sectors, draw_walls, draw_routes::<Wolf>, draw_animals).chain().after(Follow),
        )
        .run())
}

fn populate(mut commands: Commands) {
    commands.spawn(Camera2d);
    for pond in PONDS {
        let water = Trigger { radius: 90.0, groups: SHEEP };
        commands.spawn((water, Transform::from_translation(pond.extend(0.0))));
        commands.spawn((
            Wolf { meal: Timer::from_seconds(3.0, TimerMode::Once) },
            CrowdAgent { groups: WOLVES, turn_rate: Some(6.0), ..CrowdAgent::new(8.0, 80.0) },
            FacesForward,
            Order::Hold,
            Transform::from_xyz(pond.x, -280.0, 0.0),
        ));
    }
    for x in [-210.0, 210.0] {
        for (y, length) in [(-250.0, 140.0), (0.0, 120.0), (250.0, 140.0)] {
            commands
                .spawn((Obstacle::rectangle(vec2(20.0, length)), Transform::from_xyz(x, y, 0.0)));
        }
        commands.spawn((
            Gate,
            Obstacle::rectangle(vec2(20.0, 120.0)),
            Transform::from_xyz(x, 120.0, 0.0),
        ));
    }
}

/// Each fence has two gaps, and its gate shuts them in turn. Orders under way find the open one.
fn swing_gates(time: Res<Time>, mut gates: Query<&mut Transform, With<Gate>>) {
    let y = if (time.elapsed().as_secs() / 15).is_multiple_of(2) { -120.0 } else { 120.0 };
    for mut gate in gates.iter_mut().filter(|gate| gate.translation.y != y) {
        gate.translation.y = y;
    }
}

/// Sends the flock on once nine in ten have arrived.
fn herd(
    mut arrivals: MessageReader<Arrived>,
    mut destination: ResMut<Destination>,
    mut flock: Query<(&mut Sheep, &mut Order)>,
) {
    for arrival in arrivals.read() {
        if let Ok((mut sheep, _)) = flock.get_mut(arrival.agent) {
            sheep.has_arrived = true;
        }
    }
    if flock.iter().filter(|(sheep, _)| sheep.has_arrived).count() >= FLOCK * 9 / 10 {
        destination.0 = (destination.0 + 1) % PONDS.len();
        for (mut sheep, mut order) in &mut flock {
            sheep.has_arrived = false;
            *order = Order::GoTo(PONDS[destination.0]);
        }
    }
}

fn wade(
    mut entered: MessageReader<Entered>,
    mut left: MessageReader<Left>,
    mut flock: Query<&mut CrowdAgent>,
) {
    let waders = entered.read().map(|visit| (visit.body, WADING_SPEED));
    for (body, speed) in waders.chain(left.read().map(|visit| (visit.body, WALKING_SPEED))) {
        // One that was eaten leaves too.
        if let Ok(mut sheep) = flock.get_mut(body) {
            sheep.speed = speed;
        }
    }
}

/// A wolf chases the nearest sheep, and rests after each meal.
fn hunt(
    mut commands: Commands,
    time: Res<Time>,
    crowd: Res<Crowd>,
    mut arrivals: MessageReader<Arrived>,
    mut wolves: Query<(&Transform, &mut Order, &mut Wolf)>,
) {
    for arrival in arrivals.read() {
        if let Ok((_, mut order, mut wolf)) = wolves.get_mut(arrival.agent)
            && let Order::Chase(prey, _) = *order
        {
            // Another wolf may have caught it in this step too.
            commands.entity(prey).try_despawn();
            wolf.meal.reset();
            *order = Order::Hold;
        }
    }
    for (transform, mut order, mut wolf) in &mut wolves {
        if wolf.meal.tick(time.delta()).is_finished()
            && let Some(prey) = crowd.nearest(transform.translation.xy(), f32::INFINITY, SHEEP)
        {
            order.set_if_neq(Order::Chase(crowd[prey.id], 2.0));
        }
    }
}

/// Keeps the flock at its size. Each lamb is a golden angle on from the last.
fn breed(
    mut commands: Commands,
    flock: Query<(), With<Sheep>>,
    destination: Res<Destination>,
    mut born: Local<u16>,
) {
    for _ in flock.count()..FLOCK {
        *born = born.wrapping_add(1);
        let way = Vec2::from_angle(f32::from(*born) * 2.4);
        let place = way * FIELD * (f32::from(*born % 97) / 200.0);
        commands.spawn((
            Sheep { has_arrived: false },
            CrowdAgent { groups: SHEEP, ..CrowdAgent::new(4.0, WALKING_SPEED) },
            Order::GoTo(PONDS[destination.0]),
            // Ponds notice only what is tracked.
            Tracked { radius: 4.0, groups: SHEEP },
            Transform::from_translation(place.extend(0.0)),
        ));
    }
}

fn draw_animals(
    mut gizmos: Gizmos,
    animals: Query<(&GlobalTransform, &CrowdAgent, Has<Wolf>)>,
    ponds: Query<(&Transform, &Trigger)>,
) {
    let (water, blood) = (Color::srgb(0.25, 0.7, 1.0), Color::srgb(1.0, 0.3, 0.25));
    for (transform, pond) in &ponds {
        gizmos.circle_2d(transform.translation.xy(), pond.radius, water).resolution(64);
    }
    for (transform, animal, is_wolf) in &animals {
        let dry = if is_wolf { blood } else { Color::WHITE };
        let colour = if animal.speed == WADING_SPEED { water } else { dry };
        gizmos.circle_2d(transform.translation().xy(), animal.radius, colour).resolution(10);
        if is_wolf {
            gizmos.ray_2d(transform.translation().xy(), transform.right().xy() * 14.0, colour);
        }
    }
}
