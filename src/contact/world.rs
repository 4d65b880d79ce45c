//! The bodies of a [`Physics`](crate::Physics), in arrays by slot.

use super::collider::Form;
use super::mover::tamed;
use super::passes::Passes;
use super::{Contacts, Mover, Polygon, Tether};
use crate::support::bits::BitSet;
use crate::support::bytes::bytes;
use crate::support::handles::slot;
use crate::support::order::{greater, lesser};
use crate::support::reuse::reusing_clone;
use crate::{Aabb2, Algorithm, BroadPhase2, Disc, Error, Groups, Proxy, ProxyId};

/// So near, two bodies get a contact even if they are not closing, since a push may come. It is a
/// share of a body's thickness.
pub(super) const MARGIN: f32 = 0.08;

#[derive(Clone)]
pub(super) struct Figure {
    pub form: Form,
    aabb: Aabb2,
    pub thickness: f32,
}

impl Figure {
    pub fn new(form: Form) -> Self {
        Self { aabb: form.aabb(), thickness: form.thickness(), form }
    }

    /// The box around it as it moves from a position.
    #[inline]
    pub fn swept(&self, [x, y]: [f32; 2], motion: [f32; 2]) -> Aabb2 {
        let Aabb2 { min, max } = self.aabb.grown(MARGIN * self.thickness);
        let back = [lesser(motion[0], 0.0), lesser(motion[1], 0.0)];
        let on = [greater(motion[0], 0.0), greater(motion[1], 0.0)];
        Aabb2 {
            min: tamed([min[0] + x + back[0], min[1] + y + back[1]]),
            max: tamed([max[0] + x + on[0], max[1] + y + on[1]]),
        }
    }
}

pub(super) struct World {
    pub broad: BroadPhase2<()>,
    // By slot.
    pub movers: Vec<Mover>,
    pub figures: Vec<Figure>,
    /// Those that may move. A step does not so much as look at the walls.
    pub awake: BitSet,
    /// Sorted by their ends, some of which may have been removed.
    pub tethers: Vec<Tether<ProxyId>>,
    pub contacts: Contacts<ProxyId>,
    pub gravity: [f32; 2],
    pub substeps: u32,
    pub passes: Passes,
    /// During a step, those that are deep in another.
    pub pressed: BitSet,
    /// During a step, the slots of the awake, and how much of gravity each feels.
    pub moving: Vec<(u32, f32)>,
}

reusing_clone!(
    [] World { broad, movers, figures, awake, tethers, contacts, gravity, substeps, pressed }
    scratch { passes, moving }
);

impl World {
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            broad: BroadPhase2::new(algorithm),
            movers: Vec::new(),
            figures: Vec::new(),
            awake: BitSet::default(),
            tethers: Vec::new(),
            contacts: Contacts::new(),
            gravity: [0.0; 2],
            substeps: 4,
            passes: Passes::default(),
            pressed: BitSet::default(),
            moving: Vec::new(),
        }
    }

    pub fn insert(&mut self, figure: Figure, mover: Mover) -> Result<ProxyId, Error> {
        let id = self.broad.insert(proxy(&figure, &mover), ())?;
        self.place(slot(id) as usize, figure, mover);
        Ok(id)
    }

    pub fn place(&mut self, slot: usize, figure: Figure, mover: Mover) {
        if slot >= self.movers.len() {
            self.movers.resize(slot + 1, Mover::immovable([0.0; 2]));
            self.figures.resize(slot + 1, nothing());
            self.awake.make_room_for(slot);
            self.pressed.make_room_for(slot);
        }
        (self.movers[slot], self.figures[slot]) = (mover, figure);
        self.awake.insert(slot);
    }

    pub fn remove(&mut self, id: ProxyId) {
        self.broad.remove(id);
        self.figures[slot(id) as usize] = nothing();
        self.awake.remove(slot(id) as usize);
    }

    /// Those that a body is in, and those that it collides with.
    pub fn groups(&self, id: ProxyId) -> [Groups; 2] {
        self.broad.proxy(id).map_or([Groups::NONE; 2], |own| [own.groups(), own.collides_with()])
    }

    /// After a change to a body's mover or figure, and perhaps with new groups.
    pub fn refresh(&mut self, id: ProxyId, groups: Option<[Groups; 2]>) -> Result<(), Error> {
        let (slot, [groups, collides_with]) =
            (slot(id) as usize, groups.unwrap_or(self.groups(id)));
        self.awake.insert(slot);
        let proxy = proxy(&self.figures[slot], &self.movers[slot]);
        self.broad.set_proxy(id, proxy.in_groups(groups).colliding_with(collides_with))
    }

    /// Not counting the broad phase.
    pub fn bytes(&self) -> usize {
        let polygons = self.figures.iter().filter(|figure| matches!(figure.form, Form::Polygon(_)));
        let bodies = bytes(&self.movers) + bytes(&self.figures) + bytes(&self.moving);
        let marks = bytes(&self.awake.words) + bytes(&self.pressed.words);
        let solver = bytes(&self.tethers) + self.contacts.bytes() + self.passes.bytes();
        polygons.count() * size_of::<Polygon>() + bodies + marks + solver
    }
}

pub(super) fn proxy(figure: &Figure, mover: &Mover) -> Proxy {
    let aabb = figure.swept(mover.position, [0.0; 2]);
    if mover.is_immovable() { Proxy::fixed(aabb) } else { Proxy::moving(aabb) }
}

fn nothing() -> Figure {
    Figure::new(Form::Simple(Disc::new([0.0; 2], 0.0).into()))
}
