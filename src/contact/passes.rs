//! Projected Gauss-Seidel: each contact and tether in turn corrects the velocities of its two bodies.
//!
//! Nothing spins, so a correction is just a change of relative speed that the two share by their
//! masses. Overlap is undone by a stiff, heavily damped spring, which cannot overshoot.

use super::gap::{along, dot, minus, narrow, wide};
use super::lasting::Lasting;
use super::{Mover, Tether};
use crate::support::order::{greater, lesser};

#[derive(Clone, Copy, Default)]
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
struct Ends {
    places: [u32; 2],
    shares: [f32; 2],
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
struct Row {
    ends: Ends,
    normal: [f32; 2],
    separation: f32,
    friction: f32,
    /// The change of relative speed in one time step, along the normal and across it.
    push: f32,
    drag: f32,
    /// The pushes of the time steps that are done.
    total: f32,
    /// Its place among the contacts.
    source: u32,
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
    rows: Vec<Row>,
    /// Rows, each with the speed at which its bodies are to part.
    bounces: Vec<(u32, f32)>,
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
        self.rows.clear();
        self.bounces.clear();
        // A contact shares a body with the next, and would have to wait for it. Those that are far
        // apart in the list can be worked on side by side.
        let quarter = contacts.len().div_ceil(4);
        let order = (0..quarter).flat_map(|first| [0, 1, 2, 3].map(|part| first + part * quarter));
        for source in order.filter(|&source| source < contacts.len()) {
            let Lasting { touch, loads, .. } = &contacts[source];
            let places = [place(touch.pair.0), place(touch.pair.1)];
            let ([a, b], ends) = (places.map(|place| &movers[place]), Ends::new(places, movers));
            let normal = touch.contact.normal;
            let bounce = greater(a.bounce, b.bounce);
            // What rested there last tick does not bounce, or it would never settle.
            if bounce > 0.0 && loads[0] == 0.0 {
                let closing = on(normal, a.velocity) - on(normal, b.velocity);
                self.bounces
                    .extend((closing > 0.0).then_some((self.rows.len() as u32, bounce * closing)));
            }
            let ([push, drag], friction) =
                (loads.map(|load| load * time_step), (a.friction * b.friction).sqrt());
            let (separation, source) = (-touch.contact.depth, source as u32);
            self.rows.push(Row {
                ends,
                normal,
                separation,
                friction,
                push,
                drag,
                total: 0.0,
                source,
            });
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
        for row in &self.rows {
            row.ends.apply(states, turned(row.normal, row.push, row.drag));
        }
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
        let (rate, keep) = (spring.rate * per_time, 1.0 - spring.give);
        for row in &mut self.rows {
            let (State { velocity, moved }, normal) = (row.ends.relative(states), row.normal);
            let separation = row.separation + on(normal, moved);
            // Those that are still apart may close the gap, and no more.
            let aim = greater(separation, 0.0) * per_time + lesser(separation, 0.0) * rate;
            let keep = std::hint::select_unpredictable(separation > 0.0, 1.0, keep);
            let push = greater((row.push - on(normal, velocity) - aim) * keep, 0.0);
            let (most, sliding) = (row.friction * push, on([-normal[1], normal[0]], velocity));
            let drag = lesser(greater(row.drag - sliding, -most), most);
            row.ends.apply(states, turned(normal, push - row.push, drag - row.drag));
            (row.push, row.drag) = (push, drag);
        }
    }

    pub fn end_time_step(&mut self) {
        self.rows.iter_mut().for_each(|row| row.total += row.push);
    }

    /// Bounces those that were pushed, and hands the pushes back to be kept.
    pub fn finish<Id>(
        &mut self,
        movers: &[Mover],
        contacts: &mut [Lasting<Id>],
        tethers: &mut [Tether<Id>],
    ) {
        let (states, per_time) = (&mut self.states[..], self.time_step.recip());
        for &(row, parting) in &self.bounces {
            let row = &mut self.rows[row as usize];
            let more = parting - on(row.normal, row.ends.relative(states).velocity);
            if row.total > 0.0 && more > 0.0 {
                row.ends.apply(states, turned(row.normal, more, 0.0));
                (row.total, row.push, row.drag) = (row.total + more, 0.0, 0.0);
            }
        }
        for row in &self.rows {
            let (lasting, Ends { places, shares }) = (&mut contacts[row.source as usize], row.ends);
            let lighter = usize::from(shares[1] > shares[0]);
            let mass = lesser(movers[places[lighter] as usize].mass, f32::MAX) * shares[lighter];
            lasting.touch.impulse = lesser(row.total * mass, f32::MAX);
            lasting.loads = super::mover::tamed([row.push * per_time, row.drag * per_time]);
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
