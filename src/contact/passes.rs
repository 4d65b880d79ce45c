//! Projected Gauss-Seidel: each contact and tether in turn corrects the velocities of its two bodies.
//!
//! Nothing spins, so a correction is just a change of relative speed that the two share by their
//! masses. Overlap is undone by a stiff, heavily damped spring, which cannot overshoot.

use super::block::{Block, LANES};
use super::gap::{along, dot, minus, narrow, wide};
use super::lasting::Lasting;
use super::{Mover, Tether};
use crate::support::bytes::bytes;
use crate::support::order::{greater, lesser};
use crate::support::simd::with_simd;

#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(super) struct State {
    pub velocity: [f32; 2],
    /// Since the contacts were found.
    pub moved: [f32; 2],
}

/// How a pass treats overlap.
#[derive(Clone, Copy)]
pub(super) struct Spring {
    /// The share of the overlap that it aims to undo in one time step.
    pub rate: f32,
    /// The share of the push so far that it lets go of.
    pub give: f32,
}

impl Spring {
    /// Stops them from closing, and leaves the overlap: it takes back the speed that a spring gave.
    pub const RIGID: Self = Self { rate: 0.0, give: 0.0 };

    /// An implicit spring that turns through `angle` radians in a time step.
    pub const fn new(angle: f32, damping: f32) -> Self {
        let reach = 2.0 * damping + angle;
        Self { rate: angle / reach, give: 1.0 / (1.0 + angle * reach) }
    }
}

/// Two bodies, and the share of a correction that each takes.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub places: [u32; 2],
    pub shares: [f32; 2],
}

impl Ends {
    #[inline]
    fn new(places: [usize; 2], movers: &[Mover]) -> Self {
        let [a, b] = places.map(|place| movers[place].mass.recip());
        let whole = if a + b > 0.0 { (a + b).recip() } else { 0.0 };
        Self { places: places.map(|place| place as u32), shares: [a * whole, b * whole] }
    }

    /// The second's state as the first sees it.
    #[inline(always)]
    fn relative(&self, states: &[State]) -> State {
        let (a, b) = (states[self.places[0] as usize], states[self.places[1] as usize]);
        State {
            velocity: [b.velocity[0] - a.velocity[0], b.velocity[1] - a.velocity[1]],
            moved: [b.moved[0] - a.moved[0], b.moved[1] - a.moved[1]],
        }
    }

    #[inline(always)]
    fn apply(&self, states: &mut [State], [x, y]: [f32; 2]) {
        let a = &mut states[self.places[0] as usize].velocity;
        *a = [a[0] - x * self.shares[0], a[1] - y * self.shares[0]];
        let b = &mut states[self.places[1] as usize].velocity;
        *b = [b[0] + x * self.shares[1], b[1] + y * self.shares[1]];
    }
}

#[derive(Clone, Copy)]
struct Link {
    ends: Ends,
    /// From the first to the second, before they moved.
    span: [f64; 2],
    length: f32,
    is_rod: bool,
    /// Negative for a pull.
    push: f32,
}

#[inline(always)]
fn on(normal: [f32; 2], [x, y]: [f32; 2]) -> f32 {
    x * normal[0] + y * normal[1]
}

#[inline(always)]
fn turned([x, y]: [f32; 2], push: f32, drag: f32) -> [f32; 2] {
    [x * push - y * drag, y * push + x * drag]
}

#[derive(Default)]
pub(super) struct Passes {
    /// By the place of a mover.
    pub states: Vec<State>,
    blocks: Vec<Block>,
    /// By the place of a mover, the number of blocks when it was last put in one. Between
    /// ticks it is 0, so that no tick has to visit every wall.
    claims: Vec<u32>,
    /// A block and its lane, and the speed at which their bodies are to part.
    bounces: Vec<(usize, usize, f32)>,
    links: Vec<Link>,
    time_step: f32,
}

impl Passes {
    /// Call it once the states are filled in.
    pub fn prepare<Id: Copy>(
        &mut self,
        movers: &[Mover],
        (contacts, tethers): (&[Lasting<Id>], &[Tether<Id>]),
        place: impl Fn(Id) -> usize,
        time_step: f32,
    ) {
        self.time_step = time_step;
        self.blocks.clear();
        self.claims.resize(movers.len(), 0);
        self.bounces.clear();
        // A contact shares a body with the next, and would have to wait for it. Those that are far
        // apart in the list can be worked on side by side.
        let quarter = contacts.len().div_ceil(4);
        let order = (0..quarter).flat_map(|first| [0, 1, 2, 3].map(|part| first + part * quarter));
        let mut lane = LANES;
        for source in order.filter(|&source| source < contacts.len()) {
            let Lasting { touch, loads, .. } = &contacts[source];
            let places = [place(touch.pair.0), place(touch.pair.1)];
            let ([a, b], ends) = (places.map(|place| &movers[place]), Ends::new(places, movers));
            let open = self.blocks.len() as u32;
            if lane == LANES || self.claims[places[0]] == open || self.claims[places[1]] == open {
                self.blocks.push(Block::default());
                lane = 0;
            }
            let (last, normal) = (self.blocks.len() - 1, touch.contact.normal);
            for (place, mover) in [(places[0], a), (places[1], b)] {
                self.claims[place] = if mover.is_immovable() { 0 } else { last as u32 + 1 };
            }
            let bounce = greater(a.bounce, b.bounce);
            // What rested there last tick does not bounce, or it would never settle.
            if bounce > 0.0 && loads[0] == 0.0 {
                let closing = on(normal, a.velocity) - on(normal, b.velocity);
                self.bounces.extend((closing > 0.0).then_some((last, lane, bounce * closing)));
            }
            let block = &mut self.blocks[last];
            block.set(lane, ends, normal, -touch.contact.depth, (a.friction * b.friction).sqrt());
            [block.push[lane], block.drag[lane]] = loads.map(|load| load * time_step);
            block.source[lane] = source as u32;
            lane += 1;
            block.len = lane as u32;
        }
        self.links.clear();
        self.links.extend(tethers.iter().map(|&Tether { ends: (a, b), length, is_rod, load }| {
            let span = minus(wide(movers[place(b)].position), wide(movers[place(a)].position));
            Link {
                ends: Ends::new([place(a), place(b)], movers),
                span,
                length,
                is_rod,
                push: load * time_step,
            }
        }));
    }

    /// Warm starting: a time step begins with the pushes that the last one ended with.
    pub fn warm_start(&mut self) {
        let states = &mut self.states[..];
        for link in &self.links {
            link.ends.apply(states, turned(link.line(states).0, link.push, 0.0));
        }
        with_simd!(simd => for block in &self.blocks {
            block.warm_start(simd, states);
        });
    }

    pub fn pass(&mut self, spring: Spring) {
        let (states, per_time) = (&mut self.states[..], self.time_step.recip());
        for link in &mut self.links {
            let (normal, stretch) = link.line(states);
            let speed = on(normal, link.ends.relative(states).velocity);
            let Spring { rate, give } =
                if link.is_rod || stretch > 0.0 { spring } else { Spring { rate: 1.0, give: 0.0 } };
            let push = (link.push - speed - stretch * rate * per_time) * (1.0 - give);
            let push = if link.is_rod { push } else { lesser(push, 0.0) };
            link.ends.apply(states, turned(normal, push - link.push, 0.0));
            link.push = push;
        }
        let rates = [per_time, spring.rate * per_time, 1.0 - spring.give];
        with_simd!(simd => for block in &mut self.blocks {
            block.pass(simd, states, rates);
        });
    }

    pub fn bytes(&self) -> usize {
        let by_mover = bytes(&self.states) + bytes(&self.claims);
        by_mover + bytes(&self.blocks) + bytes(&self.bounces) + bytes(&self.links)
    }

    pub fn end_time_step(&mut self) {
        for Block { total, push, .. } in &mut self.blocks {
            *total = std::array::from_fn(|lane| total[lane] + push[lane]);
        }
    }

    /// Bounces those that were pushed, and hands the pushes back to be kept.
    pub fn finish<Id>(
        &mut self,
        movers: &[Mover],
        contacts: &mut [Lasting<Id>],
        tethers: &mut [Tether<Id>],
    ) {
        let (states, per_time) = (&mut self.states[..], self.time_step.recip());
        for &(block, lane, parting) in &self.bounces {
            let block = &mut self.blocks[block];
            let (ends, normal) = (block.ends(lane), block.normal(lane));
            let more = parting - on(normal, ends.relative(states).velocity);
            if block.total[lane] > 0.0 && more > 0.0 {
                ends.apply(states, turned(normal, more, 0.0));
                block.total[lane] += more;
                (block.push[lane], block.drag[lane]) = (0.0, 0.0);
            }
        }
        for block in &self.blocks {
            for lane in 0..LANES.min(block.len as usize) {
                let (lasting, Ends { places, shares }) =
                    (&mut contacts[block.source[lane] as usize], block.ends(lane));
                let lighter = usize::from(shares[1] > shares[0]);
                let mass =
                    lesser(movers[places[lighter] as usize].mass, f32::MAX) * shares[lighter];
                lasting.touch.impulse = lesser(block.total[lane] * mass, f32::MAX);
                lasting.loads =
                    super::mover::tamed([block.push[lane] * per_time, block.drag[lane] * per_time]);
                for place in places {
                    self.claims[place as usize] = 0;
                }
            }
        }
        for (tether, link) in tethers.iter_mut().zip(&self.links) {
            tether.load = super::mover::tamed([link.push * per_time; 2])[0];
        }
    }
}

impl Link {
    /// Its direction now, and how much too long it is.
    #[inline]
    fn line(&self, states: &[State]) -> ([f32; 2], f32) {
        let span = along(self.span, wide(self.ends.relative(states).moved), 1.0);
        let distance = dot(span, span).sqrt();
        let normal =
            if distance > 0.0 { narrow(span.map(|part| part / distance)) } else { [1.0, 0.0] };
        (normal, (distance - f64::from(self.length)) as f32)
    }
}
