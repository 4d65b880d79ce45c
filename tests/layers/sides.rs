//! Heights, shared vision and shots at walls, against plain recomputations.

use crate::common::random::Random;
use crate::sight::{count, sees};
use crate::strategies::*;
use proptest::prelude::*;
use sectorgrid::{ErrorKind, Shape, prelude::*};

fn unit_layout(size: [u32; 2]) -> Layout {
    Layout::new([0.0, 0.0], [1.0, 1.0], size).unwrap()
}

#[test]
fn a_tower_sees_out_of_its_building_however_high_that_is() {
    for building_height in [0, 7, 255] {
        let mut fog = Fog::new(unit_layout([31, 31]), 1).unwrap();
        let is_building = |at: Coord| (14..17).contains(&at.x) && (14..17).contains(&at.y);
        fog.set_walls(is_building);
        fog.set_heights(|at| if is_building(at) { building_height } else { 0 });
        let tower = fog.insert(Viewer::new([15.5, 15.5], 0, 10.0)).unwrap();
        assert_eq!(count(&fog, Sight::Visible), 9);
        fog.set_viewer_height(tower, 1).unwrap();
        assert_eq!(count(&fog, Sight::Visible), 317);
    }
}

#[test]
fn a_cliff_hides_its_top_from_below_but_not_from_a_flyer() {
    let mut fog = Fog::new(unit_layout([20, 1]), 1).unwrap();
    fog.set_heights(|at| if at.x >= 10 { 3 } else { 0 });
    for (x, height, seen) in [(2.5, 0, 11), (2.5, 2, 11), (2.5, 3, 20), (15.5, 0, 20)] {
        let id = fog.insert_with_height(Viewer::new([x, 0.5], 0, 99.0), height).unwrap();
        assert_eq!(count(&fog, Sight::Visible), seen, "from {x} at {height}");
        fog.remove(id);
    }
}

const TEAMS: usize = 3;

struct Model {
    walls: Grid<bool>,
    heights: Grid<u8>,
    viewers: Vec<(ViewerId, Viewer, u8)>,
    shares: [[bool; TEAMS]; TEAMS],
    explored: [Grid<bool>; TEAMS],
}

impl Model {
    fn edit(&mut self, fog: &mut Fog, random: &mut Random) {
        let layout = fog.layout();
        let position = layout.bounds().max().map(|side| random.between(-1.0, side + 1.0));
        let range = [2.0, 3.0, 3.0, 13.0, 1e18][random.below(5)];
        let viewer = Viewer::new(position, random.below(TEAMS) as u8, range);
        let height = [0, 0, 1, 2, 3, 4, 255][random.below(7)];
        if self.viewers.len() < 3 || random.chance(0.05) {
            return self.viewers.push((
                fog.insert_with_height(viewer, height).unwrap(),
                viewer,
                height,
            ));
        }
        let place = random.below(self.viewers.len());
        let (id, old, _) = self.viewers[place];
        let near = old.position().map(|value| value + random.between(-1.5, 1.5));
        match (random.below(15), layout.coord_of(near)) {
            (0, _) => assert_eq!(fog.remove(id), Some(self.viewers.remove(place).1)),
            (1, _) => self.viewers[place].1 = fog.set_viewer(id, viewer).map(|()| viewer).unwrap(),
            (2, _) => {
                self.viewers[place].2 = fog.set_viewer_height(id, height).map(|()| height).unwrap()
            }
            (3, _) => {
                let share = [0.0, 0.01, 0.2][random.below(3)];
                self.walls = Grid::from_fn(layout, |_| random.chance(share));
                fog.set_walls(|at| self.walls[at]);
            }
            (4, _) => {
                let (share, most) = ([0.02, 0.3][random.below(2)], usize::from(height));
                let height =
                    |_| if random.chance(share) { random.below(most + 1) as u8 } else { 0 };
                self.heights = Grid::from_fn(layout, height);
                fog.set_heights(|at| self.heights[at]);
            }
            (5, Some(at)) => {
                self.heights[at] = fog.set_height(at, height).map(|()| height).unwrap()
            }
            (6, Some(at)) => {
                self.walls[at] ^= true;
                fog.set_wall(at, self.walls[at]).unwrap();
            }
            (9, _) => {
                let (building, is_wall) = (Aabb2::around(near, [1.5, 1.0]), random.chance(0.5));
                layout.footprint(building).for_each(|at| self.walls[at] = is_wall);
                fog.fill(building, is_wall).unwrap();
            }
            (7, _) => {
                let from = usize::from(old.team());
                let (with, is_shared) = ((from + 1 + random.below(2)) % TEAMS, random.chance(0.7));
                self.shares[from][with] = is_shared;
                fog.share_vision(from as u8, with as u8, is_shared).unwrap();
            }
            (8, _) => {
                let alliances = [(); TEAMS].map(|()| 100 * random.below(3) as u8);
                self.shares = alliances.map(|from| alliances.map(|with| from == with));
                fog.set_alliances(&alliances).unwrap();
            }
            _ => {
                self.viewers[place].1 = Viewer::new(near, old.team(), old.range());
                fog.move_to(id, near).unwrap();
            }
        }
    }

    fn check(&mut self, fog: &Fog) {
        let layout = fog.layout();
        let mut counts = [(); TEAMS].map(|()| Grid::<u32>::new(layout));
        for &(id, viewer, height) in &self.viewers {
            let ground = self.heights.sector_at(viewer.position()).copied().unwrap_or(0);
            let eye = u32::from(ground) + u32::from(height);
            let top = |at: Coord| u32::from(self.heights[at]) + u32::from(self.walls[at]);
            let opaque = Grid::from_fn(layout, |at| top(at) > eye);
            assert_eq!(fog.viewer_height(id), Some(height));
            for at in layout.coords() {
                let is_seen = sees(&opaque, viewer, at);
                assert_eq!(fog.can_see(id, layout.sector_centre(at)), is_seen, "{viewer:?} {at:?}");
                for (counts, gets_it) in
                    counts.iter_mut().zip(self.shares[usize::from(viewer.team())])
                {
                    counts[at] += u32::from(is_seen && gets_it);
                }
            }
        }
        for (team, (counts, explored)) in (0..).zip(counts.iter().zip(&mut self.explored)) {
            assert_eq!(
                [0, 1, 2].map(|with| fog.shares_vision(team, with)),
                self.shares[usize::from(team)]
            );
            for (at, sector) in fog.grid(team).unwrap() {
                explored[at] |= counts[at] > 0;
                assert_eq!(
                    (sector.viewers(), sector.sight() != Sight::Unseen),
                    (counts[at], explored[at])
                );
                assert_eq!((fog.height(at), fog.is_wall(at)), (self.heights[at], self.walls[at]));
            }
        }
    }
}

#[test]
fn heights_and_sharing_follow_random_edits() {
    for seed in 0..u64::from(config(10).cases) {
        let layout = unit_layout([[24, 20], [80, 9]][seed as usize % 2]);
        let (mut fog, mut random) = (Fog::new(layout, TEAMS as u8).unwrap(), Random::new(seed));
        let mut model = Model {
            walls: Grid::new(layout),
            heights: Grid::new(layout),
            viewers: Vec::new(),
            shares: [0, 1, 2].map(|from| [0, 1, 2].map(|with| from == with)),
            explored: [(); TEAMS].map(|()| Grid::new(layout)),
        };
        for _ in 0..80 {
            model.edit(&mut fog, &mut random);
            model.check(&fog);
        }
    }
}

#[test]
fn the_last_of_255_teams_can_share() {
    let mut fog = Fog::new(tens(), 255).unwrap();
    fog.insert(Viewer::new([5.0, 5.0], 254, 0.0)).unwrap();
    fog.set_alliances(&(0..255).map(|team| team % 50).collect::<Vec<u8>>()).unwrap();
    let seeing = (0..255).filter(|&team| fog.sight_at([5.0, 5.0], team) == Sight::Visible);
    assert!(seeing.eq([4, 54, 104, 154, 204, 254]));
}

#[test]
fn bad_heights_and_alliances_are_named_and_change_nothing() {
    let mut fog = Fog::new(tens(), 2).unwrap();
    let stale = fog.insert(Viewer::new([5.0, 5.0], 0, 20.0)).unwrap();
    fog.remove(stale);
    let live = fog.insert(Viewer::new([5.0, 5.0], 0, 20.0)).unwrap();
    let errors =
        [fog.share_vision(0, 2, true), fog.share_vision(1, 1, false), fog.set_alliances(&[0; 3])];
    assert_eq!(
        errors.map(|error| error.unwrap_err().to_string()),
        [
            "shared vision is with team 2: teams are numbered from 0 to 1",
            "shared vision is from team 1 to itself: it needs two teams",
            "the list of alliances has length 3: it needs one for each of 2 teams",
        ]
    );
    assert_eq!(fog.fill(Disc::new([5.0, 5.0], -1.0), true).unwrap_err().kind(), ErrorKind::Extent);
    assert_eq!(fog.set_height([10, 0], 1).unwrap_err().kind(), ErrorKind::Coordinate);
    assert_eq!(fog.set_viewer_height(stale, 1).unwrap_err().kind(), ErrorKind::StaleId);
    assert!(fog.can_see(live, [5.0, 5.0]) && !fog.can_see(stale, [5.0, 5.0]));
    assert!(
        !fog.can_see(live, [f32::NAN, 5.0]) && !fog.shares_vision(0, 1) && !fog.shares_vision(9, 9)
    );
    assert_eq!((fog.viewer_height(live), fog.height([-1, i32::MAX])), (Some(0), 0));
}

fn sparse_copy(walls: &Grid<bool>) -> SparseGrid<bool> {
    let mut sparse = SparseGrid::new(walls.layout().sector_size()).unwrap();
    sparse.extend(walls.iter().filter(|&(_, &wall)| wall).map(|(at, _)| (at, true)));
    sparse
}

#[test]
fn a_building_can_be_shot_at_though_there_is_no_line_of_sight_into_it() {
    let walls = Grid::from_fn(tens(), |at| (5..8).contains(&at.x) && (4..7).contains(&at.y));
    let (archer, face, back) = ([15.0, 55.0], [55.0, 55.0], [75.0, 55.0]);
    assert!(!walls.line_of_sight(archer, face, |&wall| wall));
    assert_eq!([face, back].map(|at| walls.can_see(archer, at, |&wall| wall)), [true, false]);
}

#[test]
fn a_grid_can_see_just_what_the_fog_shows() {
    let mut random = Random::new(2);
    for case in 0..120 {
        let origin =
            [(); 2].map(|()| if case % 2 == 0 { 0.0 } else { random.between(-900.0, 900.0) });
        let layout =
            Layout::new(origin, [(); 2].map(|()| random.between(0.1, 9.0)), [40, 14]).unwrap();
        let walls = Grid::from_fn(layout, |_| random.chance([0.03, 0.1, 0.4][case % 3]));
        let (sparse, mut fog) = (sparse_copy(&walls), Fog::new(layout, 1).unwrap());
        fog.set_walls(|at| walls[at]);
        let own = Coord::new(random.below(40) as i32, random.below(14) as i32);
        let mut somewhere_in = |at: Coord| {
            let (centre, size) = (layout.sector_centre(at), layout.sector_size());
            [0, 1].map(|axis| centre[axis] + size[axis] * random.between(-0.45, 0.45))
        };
        let eye = somewhere_in(own);
        fog.insert(Viewer::new(eye, 0, 1000.0)).unwrap();
        for to in layout.coords().map(somewhere_in) {
            let is_seen = fog.sight_at(to, 0) == Sight::Visible;
            assert_eq!(walls.can_see(eye, to, |&wall| wall), is_seen, "case {case}, {to:?}");
            assert!(case % 2 == 1 || sparse.can_see(eye, to, |&wall| wall) == is_seen);
        }
    }
}

#[test]
fn a_hut_that_is_seen_through_a_door_may_be_out_of_the_line_of_fire() {
    let is_wall = |at: Coord| at.x == 10 && at.y != 5 || at.x == 14 && (6..9).contains(&at.y);
    let (walls, archer) =
        (Grid::from_fn(unit_layout([20, 12]), is_wall), Disc::new([8.5, 5.5], 0.4));
    let shoot = |bottom, top| {
        walls.line_of_fire(archer, Aabb2::new([14.0, bottom], [15.0, top]), |&wall| wall)
    };
    assert!(walls.can_see(archer.centre(), [14.5, 7.5], |&wall| wall));
    assert_eq!(shoot(7.0, 8.0), None);
    // One that reaches a row lower is hit there.
    let shot = shoot(6.0, 9.0).unwrap();
    assert!(Disc::new([14.0, 5.5 + 5.5 / 6.0], 1e-4).contains(shot.point_at(shot.length())));
    assert_eq!(shoot(f32::NAN, 9.0), None);
}

#[test]
fn a_line_of_fire_meets_no_wall_but_the_shooters_and_the_targets() {
    let (layout, mut random, mut hits) = (unit_layout([30, 20]), Random::new(3), [0; 2]);
    for _ in 0..3000 {
        let mut walls = Grid::from_fn(layout, |_| random.chance(0.08));
        let [shooter, target] = [1.0, 16.0].map(|left| {
            let at = [random.between(left, left + 9.0), random.between(1.0, 16.0)];
            let (corner, side) = (at.map(f32::floor), 1.0 + random.below(3) as f32);
            if random.chance(0.5) {
                *walls.sector_at_mut(at).unwrap() = false;
                return (Shape::from(Disc::new(at, 0.6)), Vec::new());
            }
            let building = Aabb2::new(corner, corner.map(|low| low + side));
            layout.footprint(building).for_each(|at| walls[at] = true);
            (building.into(), layout.footprint(building).collect())
        });
        let from = shooter.0.centre();
        let is_foreign = |at| walls[at] && !shooter.1.contains(&at);
        let reaches = |aim| {
            let steps = layout.trace(Ray2::between(from, aim)).map(|step| step.coord);
            !steps.take_while(|at| !target.1.contains(at)).any(is_foreign)
        };
        let mut aims =
            target.1.iter().map(|&at| layout.sector_centre(at)).chain([target.0.centre()]);
        let shot = walls.line_of_fire(shooter.0, target.0, |&wall| wall);
        assert_eq!(shot.is_some(), aims.any(reaches));
        assert_eq!(shot, sparse_copy(&walls).line_of_fire(shooter.0, target.0, |&wall| wall));
        if let Some(shot) = shot {
            assert!(target.0.touches(Disc::new(shot.point_at(shot.length()), 1e-4)));
            assert!(
                !layout.trace(shot.up_to(shot.length() - 1e-3)).any(|step| is_foreign(step.coord))
            );
            hits[usize::from(target.1.is_empty())] += 1;
        }
    }
    assert!(hits.iter().all(|&count| count > 100), "{hits:?}");
}

#[test]
fn a_blast_on_a_wall_hurts_those_before_it_from_every_side() {
    let walls = Grid::from_fn(tens(), |at| (4..6).contains(&at.x) && (4..6).contains(&at.y));
    for [x, y] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
        let at = |along: f32| [50.0 + along * x, 50.0 + along * y];
        let shot = Ray2::new(at(-40.0), [x, y]);
        let burst = walls.before_wall(shot, |&wall| wall).unwrap();
        assert_eq!(sparse_copy(&walls).before_wall(shot, |&wall| wall), Some(burst));
        assert!(Disc::new(at(-10.0), 0.01).contains(burst));
        assert_eq!(
            [-15.0, 15.0].map(|along| walls.line_of_sight(burst, at(along), |&wall| wall)),
            [true, false]
        );
        assert_eq!(walls.before_wall(Ray2::new(at(-5.0), [x, y]), |&wall| wall), Some(at(-5.0)));
        assert_eq!(walls.before_wall(shot.up_to(29.0), |&wall| wall), None);
    }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn the_point_before_a_wall_is_in_the_open_and_on_the_way(layout in layout(), from in point(), to in point(), odds in 2..40) {
        let walls = Grid::from_fn(layout, |at| (at.x * 7919 + at.y * at.y * 104_729) % odds == 1);
        let shot = Ray2::between(from, to);
        let (wall, burst) = (walls.first_wall(shot, |&wall| wall), walls.before_wall(shot, |&wall| wall));
        assert_eq!(wall.is_some(), burst.is_some());
        if let Some((wall, burst)) = wall.zip(burst) {
            assert_eq!(walls.sector_at(burst) == Some(&true), walls.sector_at(from) == Some(&true));
            assert!(Ray2::between(from, shot.point_at(wall.enter)).cast(Disc::new(burst, 0.01)).is_some());
        }
    }
}
