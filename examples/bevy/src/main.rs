//! A flock walks from pond to pond through gates that open and shut, and wolves hunt the nearest
//! sheep. The whole game runs in `FixedUpdate`.
//!
//!     cargo run --release --manifest-path examples/bevy/Cargo.toml

use bevy::prelude::*;
use sectorgrid::movement::NavGrid;
use sectorgrid::prelude::*;
use sectorgrid_bevy::{
    Agents, Arrived, CrowdAgent, CrowdPlugin, Entered, Follow, Left, Order, SectorgridPlugin,
    Tracked, Trigger, draw_sectors,
};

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
        .add_systems(FixedUpdate, (swing_gates, herd, wade, hunt, breed).chain())
        .add_systems(PostUpdate, (draw_sectors, draw_walls, draw_animals).chain().after(Follow))
        .run())
}

fn populate(mut commands: Commands, mut agents: ResMut<Agents>) -> Result {
    commands.spawn(Camera2d);
    for pond in PONDS {
        let water = Trigger { radius: 90.0, groups: SHEEP };
        commands.spawn((water, Transform::from_translation(pond.extend(0.0))));
        commands.spawn((
            Wolf { meal: Timer::from_seconds(3.0, TimerMode::Once) },
            CrowdAgent { groups: WOLVES, ..CrowdAgent::new(8.0, 80.0) },
            Order::Hold,
            Transform::from_xyz(pond.x, -280.0, 0.0),
        ));
    }
    for x in [-210.0, 210.0] {
        agents.fill(Aabb2::around([x, 0.0], [5.0, FIELD.y / 2.0]), 0)?;
    }
    Ok(())
}

/// Each fence has two gates, which take turns to be open. Orders under way find the open one.
fn swing_gates(
    time: Res<Time>,
    mut agents: ResMut<Agents>,
    mut last: Local<Option<u64>>,
) -> Result {
    let turn = time.elapsed().as_secs() / 15;
    if last.replace(turn) != Some(turn) {
        let open = if turn.is_multiple_of(2) { 120.0 } else { -120.0 };
        for x in [-210.0, 210.0] {
            agents.fill(Aabb2::around([x, open], [5.0, 55.0]), 1)?;
            agents.fill(Aabb2::around([x, -open], [5.0, 55.0]), 0)?;
        }
    }
    Ok(())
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

fn hunt(
    mut commands: Commands,
    time: Res<Time>,
    agents: Res<Agents>,
    mut wolves: Query<(&Transform, &CrowdAgent, &mut Order, &mut Wolf)>,
) {
    for (transform, agent, mut order, mut wolf) in &mut wolves {
        if !wolf.meal.tick(time.delta()).is_finished() {
            continue;
        }
        let here = transform.translation.xy();
        let Some(prey) = agents.nearest(here, f32::INFINITY, SHEEP) else { continue };
        if prey.distance <= agent.radius + 2.0 {
            // Another wolf may have caught it in this step too.
            commands.entity(agents[prey.id]).try_despawn();
            wolf.meal.reset();
            *order = Order::Hold;
        } else if let Some(body) = agents.body(prey.id) {
            order.set_if_neq(Order::GoTo(body.position().into()));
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

fn draw_walls(mut gizmos: Gizmos, agents: Res<Agents>) {
    let layout = agents.map().layout();
    for (coord, _) in agents.map().grid().iter().filter(|&(_, &cost)| cost == 0) {
        let (centre, size) = (layout.sector_centre(coord), layout.sector_size());
        gizmos.rect_2d(Vec2::from(centre), Vec2::from(size), Color::srgb(0.65, 0.5, 0.35));
    }
}

fn draw_animals(
    mut gizmos: Gizmos,
    animals: Query<(&Transform, &CrowdAgent, Has<Wolf>)>,
    ponds: Query<(&Transform, &Trigger)>,
) {
    let (water, blood) = (Color::srgb(0.25, 0.7, 1.0), Color::srgb(1.0, 0.3, 0.25));
    for (transform, pond) in &ponds {
        gizmos.circle_2d(transform.translation.xy(), pond.radius, water).resolution(64);
    }
    for (transform, animal, is_wolf) in &animals {
        let dry = if is_wolf { blood } else { Color::WHITE };
        let colour = if animal.speed == WADING_SPEED { water } else { dry };
        gizmos.circle_2d(transform.translation.xy(), animal.radius, colour).resolution(10);
    }
}
