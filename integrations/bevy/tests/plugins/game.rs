//! The app that the tests drive: an open map from -16 to 16, with 16 fixed steps a second.

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use sectorgrid::movement::{Agent, NavGrid, Status};
use sectorgrid::prelude::*;
use sectorgrid_bevy::*;

/// At its top speed it goes 0.25 in a step.
pub const WALKER: CrowdAgent = CrowdAgent::new(0.5, 4.0);
pub const POINT: Tracked = Tracked { radius: 0.0, groups: Groups::ALL };

pub fn trigger(radius: f32) -> Trigger {
    Trigger { radius, groups: Groups::ALL }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn map() -> NavGrid {
    NavGrid::new(Layout::new([-16.0; 2], [1.0; 2], [32; 2]).unwrap(), 2.0).unwrap()
}

#[track_caller]
pub fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.distance(expected) < 0.01, "{found} is not {expected}");
}

pub fn body_position(bodies: &Bodies, entity: Entity) -> Option<Vec2> {
    Some(bodies.body(bodies.id_of(entity)?)?.position().into())
}

#[derive(Resource, Deref, DerefMut)]
pub struct Log<T>(Vec<T>);

#[derive(Deref, DerefMut)]
pub struct Game(App);

impl Game {
    pub fn new() -> Self {
        let mut game = Self(App::new());
        let layers = SectorgridPlugin::new(map().layout(), 1.0).unwrap();
        let fog = FogPlugin::new(Fog::new(map().layout(), 2).unwrap());
        game.add_plugins((TimePlugin, TransformPlugin, layers, fog, CrowdPlugin::new(map())))
            .insert_resource(Time::<Fixed>::from_hz(16.0));
        game.log_messages::<Entered>();
        game.log_messages::<Left>();
        game.log_messages::<Arrived>();
        game.log_messages::<Refused>();
        // No time passes in an app's first frame.
        game.frame(0);
        game
    }

    fn log_messages<M: Message + Clone>(&mut self) {
        self.start_log::<M>();
        self.add_systems(Last, |mut messages: MessageReader<M>, mut log: ResMut<Log<M>>| {
            log.extend(messages.read().cloned());
        });
    }

    pub fn start_log<T: Send + Sync + 'static>(&mut self) {
        self.insert_resource(Log::<T>(Vec::new()));
    }

    /// What has been logged since the last call.
    pub fn take<T: Send + Sync + 'static>(&mut self) -> Vec<T> {
        std::mem::take(&mut self.world_mut().resource_mut::<Log<T>>().0)
    }

    /// One frame, with so many fixed steps.
    pub fn frame(&mut self, steps: u32) {
        self.insert_resource(TimeUpdateStrategy::FixedTimesteps(steps)).update();
    }

    /// So many frames, with one fixed step each.
    pub fn steps(&mut self, steps: u32) {
        for _ in 0..steps {
            self.frame(1);
        }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn crowd(&mut self) -> Mut<'_, Crowd> {
        self.world_mut().resource_mut()
    }

    pub fn agent(&self, entity: Entity) -> Option<Agent> {
        let crowd = self.world().resource::<Crowd>();
        crowd.agent(crowd.id_of(entity)?)
    }

    pub fn status(&self, entity: Entity) -> Option<Status> {
        let crowd = self.world().resource::<Crowd>();
        crowd.status(crowd.id_of(entity)?)
    }

    pub fn body(&self, entity: Entity) -> Option<Vec2> {
        body_position(self.world().resource(), entity)
    }

    /// Where its transform and those of its ancestors put it.
    pub fn position(&self, entity: Entity) -> Vec2 {
        let parent = |&child: &Entity| Some(self.world().get::<ChildOf>(child)?.parent());
        let line = std::iter::successors(Some(entity), parent);
        line.fold(Vec3::ZERO, |at, own| *self.world().get::<Transform>(own).unwrap() * at).xy()
    }

    pub fn drawn(&self, entity: Entity) -> GlobalTransform {
        *self.world().get(entity).unwrap()
    }

    /// Each [`Arrived`] since the last call, as its agent, its goal and whether it stopped short.
    pub fn arrivals(&mut self) -> Vec<(Entity, Vec2, bool)> {
        self.take::<Arrived>().iter().map(|it| (it.agent, it.goal, it.stopped_short)).collect()
    }
}
