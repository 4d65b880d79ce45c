//! Systems that draw the layers, in either [`GroundPlane`].

use bevy::prelude::*;
use sectorgrid::prelude::*;

use crate::GroundPlane;

/// Above the ground, so that a floor does not hide the lines.
const HEIGHT: f32 = 0.01;

/// Draws the sectors of the bodies, and a frame in each that is in use.
#[cfg(feature = "bodies")]
pub fn draw_sectors(
    counts: Res<crate::Sectors<CrowdSector>>,
    plane: Res<GroundPlane>,
    mut gizmos: Gizmos,
) {
    /// A sector with so many is drawn in full colour.
    const CROWD: f32 = 8.0;
    let (sparse, crowded) = (Color::srgb(0.2, 0.3, 0.45), Color::srgb(1.0, 0.75, 0.2));
    draw_layout(&mut gizmos, *plane, counts.layout());
    for (coord, sector) in counts.iter().filter(|(_, sector)| sector.count() > 0) {
        let colour = sparse.mix(&crowded, ((sector.count() - 1) as f32 / (CROWD - 1.0)).min(1.0));
        let square = counts.layout().sector_bounds(coord);
        let inner = Aabb2::around(square.centre(), Vec2::from(square.size()) * 0.44);
        outline(&mut gizmos, *plane, inner, colour);
    }
}

/// Draws the lines between the sectors of any layout of squares. Call it from a system of your own.
pub fn draw_layout(gizmos: &mut Gizmos, plane: GroundPlane, layout: Layout) {
    let [low, high] = [layout.bounds().min(), layout.bounds().max()].map(Vec2::from);
    let size = Vec2::from(layout.sector_size());
    let xs = (1..layout.columns()).map(|nth| low.x + size.x * nth as f32);
    let ys = (1..layout.rows()).map(|nth| low.y + size.y * nth as f32);
    let lines = xs
        .map(|x| [low.with_x(x), high.with_x(x)])
        .chain(ys.map(|y| [low.with_y(y), high.with_y(y)]));
    let colour = Color::srgb(0.16, 0.18, 0.22);
    lines.for_each(|ends| gizmos.linestrip(ends.map(|end| plane.lift(end, HEIGHT)), colour));
    outline(gizmos, plane, layout.bounds(), colour);
}

/// Draws the sectors that are walls to the crowd's default class.
#[cfg(feature = "movement")]
pub fn draw_walls(crowd: Res<crate::Crowd>, plane: Res<GroundPlane>, mut gizmos: Gizmos) {
    let (map, layout) = (crowd.map(), crowd.map().layout());
    for wall in layout.coords().filter(|&at| map.cost(at) == 0) {
        outline(&mut gizmos, *plane, layout.sector_bounds(wall), Color::srgb(0.65, 0.5, 0.35));
    }
}

/// Draws the route of each agent that has the component `C`, such as a marker of those who are
/// selected. Each may take a search, so it is not for a whole army.
#[cfg(feature = "movement")]
pub fn draw_routes<C: Component>(
    crowd: Res<crate::Crowd>,
    chosen: Query<Entity, With<C>>,
    plane: Res<GroundPlane>,
    mut gizmos: Gizmos,
) {
    for id in chosen.iter().filter_map(|entity| crowd.id_of(entity)) {
        let bends = crowd.route(id).map(|bend| plane.lift(bend, HEIGHT));
        gizmos.linestrip(bends, Color::srgb(0.45, 0.85, 0.45));
    }
}

fn outline(gizmos: &mut Gizmos, plane: GroundPlane, area: Aabb2, colour: Color) {
    let [low, high] = [area.min(), area.max()].map(Vec2::from);
    let corners = [low, low.with_x(high.x), high, low.with_y(high.y), low];
    gizmos.linestrip(corners.map(|corner| plane.lift(corner, HEIGHT)), colour);
}
