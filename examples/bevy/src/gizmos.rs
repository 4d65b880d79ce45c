//! Draws the sectors.

use bevy::prelude::*;

use crate::Crowd;

const LINES: Color = Color::srgb(0.16, 0.18, 0.22);
const SPARSE: Color = Color::srgb(0.2, 0.3, 0.45);
const CROWDED: Color = Color::srgb(1.0, 0.75, 0.2);
/// A sector with this many is drawn in full colour.
const CROWD: f32 = 8.0;

/// A system that draws the layout, and a frame in each sector that is in use.
pub fn draw_sectors(crowd: Res<Crowd>, mut gizmos: Gizmos) {
    let layout = crowd.layout();
    let (centre, size) = (Vec2::from(layout.bounds().centre()), Vec2::from(layout.sector_size()));
    gizmos.grid_2d(centre, uvec2(layout.columns(), layout.rows()), size, LINES).outer_edges();
    for (coord, sector) in crowd.iter().filter(|(_, sector)| sector.count() > 0) {
        let colour = SPARSE.mix(&CROWDED, ((sector.count() - 1) as f32 / (CROWD - 1.0)).min(1.0));
        gizmos.rect_2d(Vec2::from(layout.sector_centre(coord)), size * 0.88, colour);
    }
}
