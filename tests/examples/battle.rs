//! The simulation of the `battle` example.

use sectorgrid::Area;
use std::fs;
use std::path::{Path, PathBuf};

use glam::{Vec2, vec2};

use crate::common::map::Map;
use crate::save;
use crate::sim::{Army, Battle, Cause, Terrain, Threads, Unit};

fn forts() -> Map {
    Map::parse("forts.map", include_str!("../../examples/battle/forts.map")).unwrap()
}

fn map(rows: &[&str]) -> Map {
    let (height, width, rows) = (rows.len(), rows[0].len(), rows.join("\n"));
    Map::parse("test", &format!("height {height}\nwidth {width}\nmap\n{rows}\n")).unwrap()
}

fn battle_on(map: &Map, units: usize, seed: u64) -> Battle {
    threaded_battle_on(map, units, seed, Threads::One)
}

fn threaded_battle_on(map: &Map, units: usize, seed: u64, threads: Threads) -> Battle {
    let terrain = Terrain::new([map.width(), map.height()], map.rows()).unwrap();
    let mut battle = Battle::new(terrain, seed, threads).unwrap();
    battle.deploy(units).unwrap();
    battle
}

fn play(battle: &mut Battle, ticks: u32) {
    (0..ticks).for_each(|_| battle.tick(|_| {}).unwrap());
}

fn replace_units(battle: &mut Battle, units: impl IntoIterator<Item = Unit>) {
    for unit in battle.units.drain(..) {
        battle.troops.remove(unit.agent);
    }
    units.into_iter().for_each(|unit| battle.add_unit(unit).unwrap());
}

#[test]
fn the_seed_decides_the_checksum() {
    let checksum = |seed| {
        let mut battle = battle_on(&forts(), 400, seed);
        play(&mut battle, 80);
        battle.checksum()
    };
    assert_eq!(checksum(1), checksum(1));
    assert_ne!(checksum(1), checksum(2));
}

#[cfg(feature = "rayon")]
#[test]
fn the_number_of_threads_does_not_change_the_checksum() {
    let checksum = |threads| {
        // A smaller front would not be worth splitting, and so would test nothing.
        let mut battle = threaded_battle_on(&forts(), 12_000, 1, threads);
        play(&mut battle, 60);
        assert!(battle.units.len() < 12_000, "the armies never met");
        battle.checksum()
    };
    let expected = checksum(Threads::One);
    for count in [2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        assert_eq!(pool.install(|| checksum(Threads::Pool)), expected, "{count} threads");
    }
}

#[test]
fn units_die_of_every_cause_and_all_are_accounted_for() {
    let mut battle = battle_on(&forts(), 1200, 1);
    play(&mut battle, 200);
    for army in Army::BOTH {
        let lost = battle.casualties[army as usize];
        assert!(lost.iter().all(|&count| count > 0), "{army:?} lost {lost:?}");
        assert_eq!(battle.survivors(army) + lost.iter().sum::<u32>() as usize, 600);
    }
}

#[test]
fn nobody_is_ever_in_a_wall_or_far_into_anyone_else() {
    let crush = map(&["..@...@..", ".........", "..@.@.@..", "@.@@.@@.@", "...@.@..."]);
    // 400 discs would cover the crush nearly four times over, so there only the walls can hold.
    for (map, units, has_room) in [(&forts(), 2000, true), (&crush, 20, true), (&crush, 400, false)]
    {
        let rows: Vec<&[bool]> = map.rows().rev().collect();
        // Beyond the map, all is wall.
        let is_wall = |at: Vec2| {
            let tile = rows.get(at.y as usize).and_then(|row| row.get(at.x as usize));
            at.min_element() < 0.0 || tile != Some(&false)
        };
        let mut battle = battle_on(map, units, 3);
        let (mut in_wall, mut in_another) = (0.0_f32, 0.0_f32);
        for _ in 0..150 {
            let vips = battle.vips.iter().map(|(_, body, _)| body);
            let bodies = battle.units.iter().map(Unit::body).chain(vips);
            let discs: Vec<_> =
                bodies.map(|body| (Vec2::from(body.position()), body.radius())).collect();
            for (place, &(centre, radius)) in discs.iter().enumerate() {
                let around = (0..9).map(|at| vec2((at % 3) as f32, (at / 3) as f32) - 1.0);
                for wall in around.map(|to| centre.floor() + to).filter(|&at| is_wall(at)) {
                    in_wall = in_wall.max(radius - centre.distance(centre.clamp(wall, wall + 1.0)));
                }
                for &(other, other_radius) in &discs[..place] {
                    in_another = in_another.max(radius + other_radius - centre.distance(other));
                }
            }
            play(&mut battle, 1);
        }
        assert!(in_wall < 1e-4, "of {units} units, one was {in_wall} into a wall");
        assert!(in_another < 0.15 || !has_room, "of {units} units, two overlapped by {in_another}");
    }
}

#[test]
fn a_whole_company_passes_a_door_one_tile_wide() {
    let wall = format!("{}@{}", ".".repeat(12), ".".repeat(800));
    let door = wall.replace('@', ".");
    let mut rows = [wall.as_str(); 12];
    rows[2] = &door;
    let mut battle = battle_on(&map(&rows), 0, 1);
    for number in 0..100 {
        let position = vec2((number % 10) as f32, (number / 10) as f32) + 0.5;
        let mut unit = Unit::new(position, Army::Red);
        unit.number = number;
        battle.add_unit(unit).unwrap();
    }
    // Too far off to be reached, or to thin the company out.
    battle.add_vip(vec2(812.5, 5.5), Army::Blue).unwrap();
    play(&mut battle, 800);
    assert_eq!(battle.units.iter().filter(|unit| unit.position.x > 13.0).count(), 100);
}

#[test]
fn a_wall_stops_a_shot() {
    // Red fires at the near blue, and the far one is on the same line and within range.
    let far_one_is_shot = |corridor| {
        let mut battle = battle_on(&map(&[corridor]), 0, 1);
        let places = [(0.5, Army::Red), (2.5, Army::Blue), (4.5, Army::Blue)];
        (0..50).any(|_| {
            battle.hazards.clear();
            replace_units(&mut battle, places.map(|(x, army)| Unit::new(vec2(x, 0.5), army)));
            // Any wound is fatal, and so is put down to its cause.
            battle.units[2].health = 1;
            play(&mut battle, 1);
            battle.casualties[Army::Blue as usize][Cause::Shot as usize] > 0
        })
    };
    assert!(far_one_is_shot("......"));
    assert!(!far_one_is_shot("...@.."));
}

#[test]
fn an_enemy_at_the_edge_of_sight_is_fired_at_wherever_the_districts_divide() {
    let corridor = map(&[&".".repeat(40)]);
    let shots = |x, apart| {
        let mut battle = battle_on(&corridor, 0, 1);
        let places = [(x, Army::Red), (x + apart, Army::Blue)];
        replace_units(&mut battle, places.map(|(x, army)| Unit::new(vec2(x, 0.5), army)));
        play(&mut battle, 1);
        battle.shots.len()
    };
    // Sight is 10, to the edge of a body of radius 0.3.
    for x in (5..250).map(|tenths| tenths as f32 / 10.0) {
        assert_eq!((shots(x, 10.29), shots(x, 10.31)), (2, 0), "from {x}");
    }
}

#[test]
fn a_bomb_is_lobbed_over_a_wall_only_while_a_comrade_sees_the_target() {
    let corridor = map(&["....@..............."]);
    let is_bombed = |comrade: Option<f32>| {
        let mut battle = battle_on(&corridor, 0, 1);
        // The comrade is near enough to see, and too far off to fight.
        let places = [(0.5, Army::Red), (6.5, Army::Blue)];
        let places = places.into_iter().chain(comrade.map(|x| (x, Army::Red)));
        let units: Vec<Unit> = places.map(|(x, army)| Unit::new(vec2(x, 0.5), army)).collect();
        (0..3000).any(|_| {
            replace_units(&mut battle, units.clone());
            play(&mut battle, 1);
            battle.hazards.iter().any(|(_, hazard, _)| hazard.area().centre()[0] == 6.5)
        })
    };
    assert!(is_bombed(Some(19.5)));
    assert!(!is_bombed(None));
}

#[test]
fn an_army_marches_to_a_post_and_takes_it() {
    let mut battle = battle_on(&map(&[&".".repeat(60)]), 0, 1);
    battle.add_unit(Unit::new(vec2(30.5, 0.5), Army::Red)).unwrap();
    battle.add_post(vec2(40.5, 0.5), Some(Army::Red)).unwrap();
    battle.add_post(vec2(5.5, 0.5), Some(Army::Blue)).unwrap();
    play(&mut battle, 200);
    assert_eq!((battle.posts_held(Army::Red), battle.captures), (2, [1, 0]));
}

#[test]
fn tiny_armies_and_maps_in_pieces_are_played() {
    for rows in [&["."][..], &[".@."], &[".", ".", "."], &["..@..", "@@@@@", "..@.."]] {
        for units in [0, 1, 2, 30] {
            let mut battle = battle_on(&map(rows), units, 1);
            assert_eq!(battle.units.len(), units);
            play(&mut battle, 30);
        }
    }
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("battle").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn a_loaded_battle_ends_as_one_that_never_stopped() {
    let path = empty_folder("resumed").join("battle");
    let mut battle = battle_on(&forts(), 1200, 1);
    play(&mut battle, 70);
    assert!(battle.units.len() < 1200, "the armies have not met");
    save::save(&path, &battle).unwrap();
    let mut loaded = save::load(&path, Threads::One).unwrap();
    play(&mut battle, 80);
    play(&mut loaded, 80);
    assert_eq!(loaded.checksum(), battle.checksum());
}

/// The file is what a release wrote, and is never changed.
#[test]
fn a_battle_saved_in_format_1_opens_whole_and_plays_on() {
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves/fixtures/1/battle.save");
    let (migrated, again) =
        (save::load(&old, Threads::One).unwrap(), empty_folder("format").join("battle"));
    save::save(&again, &migrated).unwrap();
    let mut battle = save::load(&again, Threads::One).unwrap();
    assert_eq!(battle.checksum(), migrated.checksum());

    // As the release that wrote the file reports it.
    assert_eq!((battle.ticks, Army::BOTH.map(|army| battle.survivors(army))), (45, [17, 16]));
    assert_eq!(battle.casualties, [[0, 1, 0, 2], [2, 1, 0, 1]]);
    let vips: Vec<_> = battle.vips.iter().map(|(_, _, vip)| (vip.army, vip.health)).collect();
    assert_eq!(vips, [(Army::Red, 744), (Army::Blue, 730)]);
    let nearest = battle.vips.nearest([22.0, 2.0], 99.0, sectorgrid::Groups::ALL).unwrap();
    assert_eq!(battle.vips[nearest.id].army, Army::Blue);

    // The old file holds each position as its bits, between the unit's solid and its army.
    let bytes = fs::read(old).unwrap();
    for unit in &battle.units {
        let mut saved = unit.position.to_array().map(f32::to_le_bytes).concat();
        saved.extend([unit.army as u8, unit.health as u8, unit.reload as u8, unit.is_guard.into()]);
        assert!(bytes.windows(saved.len()).any(|window| window == saved), "{unit:?}");
    }

    let before = battle.units[0].position;
    play(&mut battle, 20);
    assert!(battle.ticks == 65 && battle.units.iter().all(|unit| unit.position != before));
}

/// The file is what a release wrote, and is never changed.
#[test]
fn a_battle_saved_in_format_2_opens_whole_and_plays_on() {
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves/fixtures/2/battle.save");
    let (migrated, again) =
        (save::load(&old, Threads::One).unwrap(), empty_folder("format-2").join("battle"));
    save::save(&again, &migrated).unwrap();
    let mut battle = save::load(&again, Threads::One).unwrap();
    let [before, after] = [&migrated, &battle].map(|own| postcard::to_stdvec(&own.to_saved()));
    assert!(before.unwrap() == after.unwrap());

    // As the release that wrote the file reports it.
    assert_eq!((battle.ticks, Army::BOTH.map(|army| battle.survivors(army))), (45, [15, 11]));
    assert_eq!(battle.casualties, [[2, 0, 0, 3], [4, 0, 0, 5]]);
    assert_eq!(battle.checksum(), 0x4fa6_0fa0_5a71_1599);
    play(&mut battle, 100);
    assert!(battle.units.len() < 26, "the fight has stopped");
}

#[test]
fn a_bad_save_is_refused_with_its_name_and_the_cause() {
    let path = empty_folder("damaged").join("battle");
    save::save(&path, &battle_on(&map(&["..@.."]), 2, 1)).unwrap();
    let good = fs::read(&path).unwrap();
    let refused = |bytes: &[u8], cause: &str| {
        fs::write(&path, bytes).unwrap();
        let line = save::load(&path, Threads::One).unwrap_err().to_string();
        assert!(line.contains("battle: ") && line.contains(cause), "{line}");
    };
    refused(b"", "empty");
    refused(b"type octile", "not a saved battle");
    refused(&[&good[..], b"\n"].concat(), "longer");
    (1..good.len()).for_each(|length| refused(&good[..length], "cut short"));
    for place in 0..good.len() {
        let mut bytes = good.clone();
        bytes[place] ^= 2;
        let cause = match place {
            0..8 => "not a saved battle",
            8 => "older",
            9..16 => "newer",
            16..24 => "the save is",
            _ => "checksum",
        };
        refused(&bytes, cause);
    }
}

#[test]
fn a_save_replaces_only_a_save_and_leaves_nothing_beside_it() {
    let folder = empty_folder("replaced");
    let battle = battle_on(&map(&["..@.."]), 2, 1);
    fs::write(folder.join("rooms.map"), "type octile").unwrap();
    for name in ["rooms.map", "missing/battle", "missing/", "."] {
        assert!(save::check_writable(&folder.join(name)).is_err(), "{name}");
        assert!(save::save(&folder.join(name), &battle).is_err(), "{name}");
    }
    for _ in 0..2 {
        save::check_writable(&folder.join("battle")).unwrap();
        save::save(&folder.join("battle"), &battle).unwrap();
    }
    assert_eq!(fs::read(folder.join("rooms.map")).unwrap(), b"type octile");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
}

#[test]
fn a_save_has_the_permissions_of_any_new_file() {
    let folder = empty_folder("permissions");
    save::save(&folder.join("battle"), &battle_on(&map(&["..@.."]), 2, 1)).unwrap();
    fs::write(folder.join("plain"), "").unwrap();
    let permissions = |name| fs::metadata(folder.join(name)).unwrap().permissions();
    assert_eq!(permissions("battle"), permissions("plain"));
}
