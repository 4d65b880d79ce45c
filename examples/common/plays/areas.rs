//! Turns with the layers that hold any area.

use super::{Dice, Play, layout, play, wrapper};
use sectorgrid::{Area, Cone, Polygon, Ring, prelude::*};

fn area(dice: &mut Dice) -> AnyArea {
    let (at, range) = (dice.point(), 3.0 + dice.radius());
    match dice.random.below(6) {
        0 => dice.disc().into(),
        1 => Aabb2::around(at, [range, 1.3]).into(),
        2 => Ring::new(at, 2.0, range).into(),
        3 => Cone::new(at, dice.near([0.0; 2]), 0.6, 2.0 * range).into(),
        4 => Polygon::new([at, dice.near(at), dice.point()]).unwrap().into(),
        _ => dice.ray().with_radius(1.0).into(),
    }
}

play!(StampGrid<AnyArea, u8>, "stamps", StampGrid::new(layout(), 1.0).unwrap(), |stamps, dice| {
    let (stay, go) = dice.cull(stamps.iter().map(|(id, ..)| id));
    go.into_iter().for_each(|id| _ = stamps.remove(id).unwrap());
    stay.into_iter().step_by(3).for_each(|id| _ = stamps.set_area(id, area(dice)).unwrap());
    for number in dice.arrivals() {
        let id = stamps.insert(area(dice), number);
        dice.log(id);
    }
    let body = dice.disc();
    let expected = stamps.iter().filter(|(_, area, _)| area.touches_disc(body));
    assert!(stamps.touching(body).eq(expected.map(|(id, ..)| id)));
    dice.log(stamps.touching(body).collect::<Vec<_>>());
});

wrapper!(ShapedHazards(HazardGrid<u8>));

play!(ShapedHazards, "shaped-hazards", ShapedHazards(Play::start()), format 2, |state, dice| {
    let hazards = &mut state.0;
    hazards.tick();
    for id in dice.cull(hazards.iter().map(|(id, ..)| id)).0 {
        _ = hazards.move_to(id, dice.point());
    }
    for number in dice.arrivals() {
        let id = hazards.add(Hazard::slime(area(dice), 1 + dice.random.below(8) as u32), number);
        dice.log(id);
    }
    let body = dice.disc();
    let ids = hazards.iter().filter(|(_, hazard, _)| hazard.is_active()).map(|(id, ..)| id);
    let expected = ids.filter(|&id| hazards.area(id).unwrap().touches_disc(body));
    assert!(hazards.hits(body).map(|hit| hit.id).eq(expected));
    dice.log(hazards.hits(body).collect::<Vec<_>>());
});

wrapper!(ShapedZones(ZoneGrid<u8, u8>));

play!(ShapedZones, "shaped-zones", ShapedZones(Play::start()), format 3, |state, dice| {
    let zones = &mut state.0;
    let (stay, go) = dice.cull(zones.iter().map(|(id, ..)| id));
    go.into_iter().for_each(|id| _ = zones.remove(id).unwrap());
    stay.into_iter().step_by(2).for_each(|id| _ = zones.move_to(id, dice.point()));
    for number in dice.arrivals() {
        let id = zones.insert(Zone::new(area(dice)), number);
        dice.log(id.map(|id| zones.area(id)));
    }
    zones.update((0..5).map(|name| (name, dice.body()))).unwrap();
    dice.log((zones.inside(), zones.entered(), zones.left()));
});

wrapper!(SweptZones(ZoneGrid<u8, u8>));

// A turn ends with zones on their way, so that a save or a snapshot must hold their moves.
play!(SweptZones, "swept-zones", SweptZones(Play::start()), format 3, |state, dice| {
    let zones = &mut state.0;
    zones.update_swept((0..5).map(|name| (name, dice.body(), dice.point()))).unwrap();
    dice.log((zones.inside(), zones.entered(), zones.left()));
    let (stay, go) = dice.cull(zones.iter().map(|(id, ..)| id));
    go.into_iter().for_each(|id| _ = zones.remove(id).unwrap());
    stay.iter().step_by(2).for_each(|&id| _ = zones.move_to(id, dice.point()));
    stay.iter().skip(1).step_by(5).for_each(|&id| zones.set_area(id, area(dice)).unwrap());
    for number in dice.arrivals() {
        let id = zones.insert(Zone::new(area(dice)), number);
        dice.log(id);
    }
});
