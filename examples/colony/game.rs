//! The colony's rules. Haulers bring the nearest log on foot to the stove of a cold room, each room's
//! warmth follows it as walls come and go, and smoke drifts.

use sectorgrid::{ComponentChange, ComponentId, Components, Error, Search, prelude::*};
use slotmap::SecondaryMap;

use super::tile::{Hauler, Kind, Tile};

/// `#` is a wall, `+` a door, `S` a stove, `~` deep snow, and a digit so many logs.
const MAP: [&str; 18] = [
    "..........................~~~~~~~.....3.",
    ".4....................~~~~~~~~~~~~~.....",
    ".....##################~~~~~~~~~~~..5...",
    ".....#..........#.....#~~~~~~~~~~.......",
    "..2..#..........#.....#9~~~~~~~~....4...",
    ".....#..S.......+.....#~~~~~~~..........",
    ".....#..........#.....#.~~~.......2.....",
    ".....#..........#######.....#######.....",
    ".....#..........#...#.......#.....#..3..",
    ".....+..........+...+.......+...S.#.....",
    ".....#..........#...#.......#.....#.....",
    ".....#..........#####.......#.....#.....",
    ".....#..........#...........#######.....",
    ".....############.......................",
    "..~~~~~~~.6..............2..........5...",
    ".~~~~~~~~~~~.......3....................",
    "3.~~~~~~~~~~~~~..............4..........",
    "....~~~~~~~~~...........................",
];

/// In degrees.
pub const OUTDOORS: f32 = -15.0;
const COSY: f32 = 18.0;

/// What a log gives, in degrees times tiles.
const HEAT_OF_A_LOG: f32 = 320.0;

pub struct Colony {
    pub tiles: Grid<Tile>,
    pub haulers: [Hauler; 4],
    pub rooms: Components,
    pub warmth: SecondaryMap<ComponentId, f32>,
    search: Search,
    old_smoke: Grid<f32>,
}

impl Colony {
    pub fn new() -> Result<Self, Error> {
        let layout = Layout::new([0.0, 0.0], [1.0, 1.0], [40, 18])?;
        let tiles = Grid::from_rows(layout, MAP.map(|row| row.chars().map(Tile::from)))?;
        let haulers = [[7, 7], [12, 9], [18, 13], [30, 8]].map(Hauler::new);
        let rooms = Components::new(&tiles, Tile::is_air);
        let warmth = rooms.ids().map(|room| (room, OUTDOORS)).collect();
        Ok(Self {
            tiles,
            haulers,
            rooms,
            warmth,
            search: Search::new(),
            old_smoke: Grid::new(layout),
        })
    }

    /// Builds and demolishes, moves anyone who is in the way, and tells the rooms what has changed.
    pub fn build(&mut self, works: &[(Coord, Kind)]) -> Result<(), Error> {
        let Self { tiles, haulers, rooms, warmth, search, .. } = self;
        works.iter().for_each(|&(at, kind)| tiles[at].kind = kind);
        for hauler in haulers {
            let aside =
                search.outward(tiles, [hauler.at], |_| 1).find(|&(at, _)| tiles[at].cost() > 0);
            hauler.at = aside.map_or(hauler.at, |(at, _)| at);
        }
        rooms.update(tiles, works.iter().map(|&(at, _)| at), Tile::is_air)?;
        for &change in rooms.changes() {
            match change {
                ComponentChange::Created(room) => _ = warmth.insert(room, OUTDOORS),
                ComponentChange::Split { from, part } => _ = warmth.insert(part, warmth[from]),
                ComponentChange::Merged { from, into, sectors, total } => {
                    warmth[into] += (warmth[from] - warmth[into]) * sectors as f32 / total as f32;
                }
                ComponentChange::Removed(room) => _ = warmth.remove(room),
            }
        }
        Ok(())
    }

    pub fn tick(&mut self) -> Result<(), Error> {
        let Self { tiles, haulers, rooms, warmth, search, old_smoke } = self;
        // Each hauler takes a step towards the nearest of what it wants. A search is so cheap that
        // it can look again in every tick, and so never walks into a new wall.
        for hauler in haulers {
            let is_cold = |at| rooms.id_of(at).is_some_and(|room| warmth[room] < COSY);
            let is_wanted = |&(at, _): &(Coord, f32)| match hauler.has_log {
                true => tiles[at].kind == Kind::Stove && is_cold(at),
                false => tiles[at].logs > 0,
            };
            let nearest = search.outward(tiles, [hauler.at], Tile::cost).find(is_wanted);
            hauler.path.clear();
            let Some((goal, _)) = nearest else { continue };
            hauler.path.extend(search.path_to(goal).skip(1));
            if let Some(&next) = hauler.path.first() {
                hauler.at = next;
            } else if let Some(room) = rooms.id_of(goal).filter(|_| hauler.has_log) {
                warmth[room] += HEAT_OF_A_LOG / rooms.size(room) as f32;
                (hauler.has_log, tiles[goal].smoke) = (false, tiles[goal].smoke + 4.0);
            } else {
                (hauler.has_log, tiles[goal].logs) = (true, tiles[goal].logs - 1);
            }
        }

        // Rooms cool. The rule for smoke reads whole tiles, and writes only its own field.
        warmth.values_mut().for_each(|degrees| *degrees += (OUTDOORS - *degrees) * 0.002);
        let mut smoke = tiles.field_mut(|tile| &mut tile.smoke);
        smoke.map_neighbourhoods(
            &Tile::default(),
            old_smoke,
            |[[_, s, _], [w, here, e], [_, n, _]]| {
                let open = [s, w, e, n].into_iter().filter(|near| near.is_air() && here.is_air());
                0.98 * (here.smoke + 0.1 * open.map(|near| near.smoke - here.smoke).sum::<f32>())
            },
        )
    }
}
