//! From Bevy's three axes to the two of a layer.

use bevy::prelude::*;

/// The plane that every layer lies in. Insert it as a resource before the app runs.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GroundPlane {
    /// For 2D. An entity faces along its x.
    #[default]
    Xy,
    /// For 3D with y up. A layer's y is the world's z, and an entity faces along its -z.
    Xz,
}

impl GroundPlane {
    /// A translation as a position in a layer.
    pub fn project(self, translation: Vec3) -> Vec2 {
        match self {
            Self::Xy => translation.xy(),
            Self::Xz => translation.xz(),
        }
    }

    /// A position as a translation, so far above the plane.
    pub fn lift(self, position: impl Into<Vec2>, height: f32) -> Vec3 {
        let Vec2 { x, y } = position.into();
        match self {
            Self::Xy => vec3(x, y, height),
            Self::Xz => vec3(x, height, y),
        }
    }
}

#[cfg(feature = "movement")]
impl GroundPlane {
    pub(crate) fn height_of(self, translation: Vec3) -> f32 {
        if self == Self::Xy { translation.z } else { translation.y }
    }

    /// The axis along which an entity faces.
    pub(crate) fn forward(self) -> Vec3 {
        if self == Self::Xy { Vec3::X } else { Vec3::NEG_Z }
    }

    /// The turn about the vertical from one unit vector to another. It needs no trigonometry, whose
    /// bits differ from machine to machine.
    pub(crate) fn turn(self, from: Vec2, to: Vec2) -> Quat {
        let about_z = Quat::from_rotation_arc_2d(from, to);
        // Seen from above, x and z are mirrored.
        if self == Self::Xy { about_z } else { Quat::from_xyzw(0.0, -about_z.z, 0.0, about_z.w) }
    }
}
