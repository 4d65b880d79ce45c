//! A play of fog with heights and shared vision.

use super::{Dice, Play, layout, play, wrapper};
use sectorgrid::prelude::*;

wrapper!(AlliedFog(Fog));

play!(AlliedFog, "allied-fog", AlliedFog(Fog::new(layout(), 3).unwrap()), format 2, |allied, dice| {
    let fog = &mut allied.0;
    fog.turn(dice);
    let _ = fog.set_height([(); 2].map(|()| dice.random.below(4) as i32), dice.random.below(5) as u8);
    let (_, climbers) = dice.cull(fog.iter());
    climbers.into_iter().for_each(|(id, _)| _ = fog.set_viewer_height(id, dice.random.below(3) as u8));
    let _ = fog.share_vision(dice.random.below(2) as u8, dice.random.below(3) as u8, dice.random.chance(0.6));
    // A team's count is that of the viewers who see the sector, in the teams that share with it.
    let at = dice.point();
    for team in 0..fog.teams().min(3) {
        let seeing = fog.iter().filter(|&(id, viewer)| fog.shares_vision(viewer.team(), team) && fog.can_see(id, at));
        let sector = fog.grid(team).unwrap().sector_at(at);
        assert_eq!(sector.map_or(0, |sector| sector.viewers() as usize), seeing.count());
    }
    dice.log(fog.grid(2));
});
