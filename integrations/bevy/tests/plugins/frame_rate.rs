//! The same fixed steps give the same results, however they are spread over frames.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use sectorgrid::prelude::*;
use sectorgrid_bevy::*;

use crate::game::*;

/// The fixed steps in each frame, repeated.
const SPREADS: [&[u32]; 4] = [&[1], &[3], &[0, 0, 1], &[3, 0, 1, 0, 0, 2]];

/// `steps` is a multiple of the sum of the spread.
fn play(game: &mut Game, spread: &[u32], steps: u32) {
    for _ in 0..steps / spread.iter().sum::<u32>() {
        for &steps in spread {
            game.frame(steps);
        }
    }
}

#[derive(Component)]
struct Cart;

fn roll(mut cart: Single<&mut Transform, With<Cart>>) {
    cart.translation.x += 1.0;
}

/// It counts from 0, in the first fixed step.
fn step_number(time: &Time) -> u32 {
    (time.elapsed_secs() * 16.0) as u32 - 1
}

#[test]
fn each_step_sees_where_the_last_left_a_body_and_its_child() {
    for spread in SPREADS {
        let mut game = Game::new();
        let cart = game.spawn((Cart, POINT));
        let rider = game.spawn((POINT, at(0.5, 4.0), ChildOf(cart)));
        let look = move |bodies: Res<Bodies>,
                         crowd: Res<Sectors<CrowdSector>>,
                         mut log: ResMut<Log<_>>| {
            let [cart, rider] = [cart, rider].map(|it| body_position(&bodies, it).unwrap());
            log.push((cart.x, rider.x, crowd.count_at(rider) == 1));
        };
        game.start_log::<(f32, f32, bool)>();
        game.add_systems(FixedUpdate, (look, roll).chain());
        play(&mut game, spread, 6);
        let expected = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|x| (x, x + 0.5, true));
        assert_eq!(game.take::<(f32, f32, bool)>(), expected, "{spread:?}");
    }
}

#[test]
fn update_sees_the_last_fixed_step() {
    let mut game = Game::new();
    let cart = game.spawn((Cart, POINT));
    let look = move |bodies: Res<Bodies>, mut log: ResMut<Log<f32>>| {
        log.push(body_position(&bodies, cart).unwrap().x);
    };
    game.start_log::<f32>();
    game.add_systems(FixedUpdate, roll).add_systems(Update, look);
    play(&mut game, &[3, 0, 1], 4);
    assert_eq!(game.take::<f32>(), [3.0, 3.0, 4.0]);
}

#[test]
fn a_visit_of_one_step_is_read_in_the_next_whichever_of_the_two_moves() {
    fn listen(
        time: Res<Time>,
        mut entered: MessageReader<Entered>,
        mut left: MessageReader<Left>,
        mut log: ResMut<Log<(u32, &'static str)>>,
    ) {
        log.extend(entered.read().map(|_| (step_number(&time), "entered")));
        log.extend(left.read().map(|_| (step_number(&time), "left")));
    }
    for (spread, zone_moves) in SPREADS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut game = Game::new();
        let (zone, body) = (game.spawn(trigger(0.5)), game.spawn(POINT));
        let (moving, still) = if zone_moves { (zone, body) } else { (body, zone) };
        let cart = game.spawn((Cart, at(0.0, 0.0)));
        game.entity(moving).insert(ChildOf(cart));
        game.entity(still).insert(at(2.0, 0.0));
        game.start_log::<(u32, &str)>();
        game.add_systems(FixedUpdate, (listen, roll));
        play(&mut game, spread, 6);
        assert_eq!(game.take::<(u32, &str)>(), [(2, "entered"), (3, "left")], "{spread:?}");
    }
}

#[test]
fn the_lists_of_zones_cover_a_whole_frame() {
    let mut game = Game::new();
    let cart = game.spawn((Cart, POINT));
    game.spawn((trigger(1.5), at(2.0, 0.0))); // It holds the cart at x = 1, 2 and 3.
    game.add_systems(FixedUpdate, roll);
    for expected in [(vec![cart], vec![]), (vec![], vec![cart]), (vec![], vec![])] {
        game.frame(3);
        let zones = game.world().resource::<Zones>();
        let bodies = |list: &[(ZoneId, Entity)]| list.iter().map(|it| it.1).collect::<Vec<_>>();
        assert_eq!((bodies(zones.entered()), bodies(zones.left())), expected);
    }
}

/// Does a little of everything, each at a step of its own.
fn direct(world: &mut World, mut squad: Local<Vec<Entity>>) {
    match step_number(world.resource()) {
        0 => {
            let cart = world.spawn((Cart, at(-9.0, 0.0))).id();
            let arm = at(0.3, 0.7).with_rotation(Quat::from_rotation_z(0.7));
            let arm = world.spawn((arm, ChildOf(cart))).id();
            world.spawn((POINT, trigger(2.0), at(1.1, 0.1), ChildOf(arm)));
            world.spawn((trigger(1.5), at(0.0, 0.0)));
            squad.extend((0..8).map(|n| {
                let start = at(-8.0, n as f32 * 1.1 - 4.0);
                world.spawn((WALKER, POINT, start, Order::GoTo(vec2(6.0, 0.0)))).id()
            }));
            world.entity_mut(squad[0]).insert(ChildOf(arm));
        }
        7 => world.resource_mut::<Crowd>().fill(Disc::new([-3.0, 2.0], 1.5), 0).unwrap(),
        10 => _ = world.entity_mut(squad[1]).insert(at(0.0, 0.5)),
        11 => _ = world.entity_mut(squad[1]).insert(Disabled),
        13 => _ = world.entity_mut(squad[2]).insert(CrowdAgent::new(0.8, 6.0)),
        16 => _ = world.despawn(squad[3]),
        19 => _ = world.entity_mut(squad[1]).remove::<Disabled>(),
        20 => _ = world.entity_mut(squad[4]).insert(Order::GoTo(Vec2::NAN)),
        22 => _ = world.spawn((POINT, at(f32::NAN, 0.0))),
        25 => _ = world.entity_mut(squad[5]).insert(Order::Hold),
        _ => {}
    }
}

fn spin(mut cart: Single<&mut Transform, With<Cart>>) {
    cart.translation.x += 0.13;
    cart.rotate_z(0.1);
}

/// Everything that a fixed step can learn. `Debug` prints a float with all its bits.
fn record(
    (bodies, zones, crowd): (Res<Bodies>, Res<Zones>, Res<Crowd>),
    (mut entered, mut left): (MessageReader<Entered>, MessageReader<Left>),
    (mut arrived, mut refused): (MessageReader<Arrived>, MessageReader<Refused>),
    transforms: Query<&Transform>,
    mut log: ResMut<Log<String>>,
) {
    log.extend(bodies.iter().map(|body| format!("{body:?}")));
    log.extend(zones.inside().iter().map(|visit| format!("{visit:?}")));
    log.extend(crowd.iter().map(|agent| format!("{agent:?} {:?}", transforms.get(*agent.2))));
    log.extend(entered.read().map(|message| format!("{message:?}")));
    log.extend(left.read().map(|message| format!("{message:?}")));
    log.extend(arrived.read().map(|message| format!("{message:?}")));
    log.extend(refused.read().map(|message| format!("{message:?}")));
}

#[test]
fn a_whole_game_gives_the_same_bits_and_messages() {
    let [first, others @ ..] = SPREADS.map(|spread| {
        let mut game = Game::new();
        game.start_log::<String>();
        game.add_systems(FixedUpdate, (record, direct, spin).chain());
        play(&mut game, spread, 150);
        game.take::<String>()
    });
    let count = |name| first.iter().filter(|line| line.starts_with(name)).count();
    // Of 8 crowd, one is despawned, one is refused its order and one holds.
    assert_eq!((count("Arrived"), count("Refused")), (5, 2));
    assert!(count("Entered") > 0 && count("Left") > 0);
    for other in others {
        assert_eq!(first.iter().zip(&other).find(|(a, b)| a != b), None);
        assert_eq!(first.len(), other.len());
    }
}
