//! Bodies and zones, in an app with no fixed steps.

use bevy::prelude::*;
use sectorgrid::prelude::*;
use sectorgrid_bevy::{Bodies, Entered, Left, SectorgridPlugin, Sectors, Tracked, Trigger};

const UNIT: Tracked = Tracked { radius: 1.0, groups: Groups::bit(0) };
const TRAP: Trigger = Trigger { radius: 10.0, groups: Groups::bit(0) };

fn app() -> App {
    let layout = Layout::new(Vec2::ZERO, Vec2::splat(10.0), UVec2::splat(10)).unwrap();
    let mut app = App::new();
    app.add_plugins((TransformPlugin, SectorgridPlugin::new(layout, 1.0).unwrap()));
    app
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

fn near(bodies: &Bodies, point: Vec2) -> Vec<Entity> {
    bodies.touching(Disc::new(point, 2.0), Groups::ALL).map(|id| bodies[id]).collect()
}

/// Runs a frame, and returns its messages.
fn frame(app: &mut App) -> (Vec<Entered>, Vec<Left>) {
    app.update();
    let world = app.world_mut();
    let entered = world.resource_mut::<Messages<Entered>>().drain().collect();
    (entered, world.resource_mut::<Messages<Left>>().drain().collect())
}

#[test]
fn a_body_follows_its_transform_its_parent_and_its_radius() {
    let mut app = app();
    let cart = app.world_mut().spawn(at(20.0, 0.0)).id();
    let rider = app.world_mut().spawn((UNIT, at(5.0, 5.0), ChildOf(cart))).id();
    app.update();
    assert_eq!(near(app.world().resource(), vec2(25.0, 5.0)), [rider]);

    app.world_mut().entity_mut(cart).insert(at(70.0, 30.0));
    app.update();
    assert_eq!(near(app.world().resource(), vec2(25.0, 5.0)), []);
    assert_eq!(app.world().resource::<Sectors<CrowdSector>>().count_at(vec2(75.0, 35.0)), 1);

    app.world_mut().get_mut::<Tracked>(rider).unwrap().radius = 9.0;
    app.update();
    let bodies = app.world().resource::<Bodies>();
    let hit = bodies.first_hit(Ray2::new(vec2(0.0, 35.0), Vec2::X), Groups::ALL).unwrap();
    assert_eq!((Some(hit.id), hit.distance), (bodies.id_of(rider), 66.0));
}

#[test]
fn the_next_system_does_not_find_an_entity_that_was_despawned() {
    #[derive(Resource)]
    struct Found(Vec<Entity>);

    let mut app = app();
    let [victim, bystander] = [5.0, 6.0].map(|x| app.world_mut().spawn((UNIT, at(x, 5.0))).id());
    app.update();
    let kill = move |mut commands: Commands| commands.entity(victim).despawn();
    let look = |mut commands: Commands, bodies: Res<Bodies>| {
        commands.insert_resource(Found(near(&bodies, vec2(5.0, 5.0))));
    };
    app.add_systems(Update, (kill, look).chain()).update();
    assert_eq!(app.world().resource::<Found>().0, [bystander]);
}

#[test]
fn each_entry_gets_one_exit_however_it_ends() {
    let endings: [fn(&mut World, Entity, Entity); 6] = [
        |world, _, body| _ = world.entity_mut(body).insert(at(90.0, 90.0)),
        |world, zone, _| _ = world.entity_mut(zone).insert(at(10.0, 10.0)),
        |world, _, body| _ = world.despawn(body),
        |world, zone, _| _ = world.despawn(zone),
        |world, _, body| _ = world.entity_mut(body).remove::<Tracked>(),
        |world, _, body| world.get_mut::<Tracked>(body).unwrap().groups = Groups::bit(1),
    ];
    for end in endings {
        let mut app = app();
        let zone = app.world_mut().spawn((TRAP, at(50.0, 50.0))).id();
        let body = app.world_mut().spawn((UNIT, at(55.0, 50.0))).id();
        assert_eq!(frame(&mut app), (vec![Entered { zone, body }], vec![]));
        assert_eq!(frame(&mut app), (vec![], vec![]));
        end(app.world_mut(), zone, body);
        // It takes over the slot of a zone that was removed.
        app.world_mut().spawn((TRAP, at(5.0, 90.0)));
        assert_eq!(frame(&mut app), (vec![], vec![Left { zone, body }]));
        assert_eq!(frame(&mut app), (vec![], vec![]));
    }
}

#[test]
fn a_nan_harms_nobody_else_and_the_body_is_followed_once_it_is_mended() {
    let mut app = app();
    let [lost, sound] = [f32::NAN, 5.0].map(|x| app.world_mut().spawn((UNIT, at(x, 5.0))).id());
    app.update();
    assert_eq!(near(app.world().resource(), vec2(5.0, 5.0)), [sound]);
    app.world_mut().entity_mut(lost).insert(at(45.0, 5.0));
    app.update();
    assert_eq!(near(app.world().resource(), vec2(45.0, 5.0)), [lost]);
}
