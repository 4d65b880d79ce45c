//! The depth between two convex shapes by trying every direction that could be the normal, in f64.
//! It settles any difference between parry and us.

/// The hull of some corners, grown by a radius.
pub struct Hull<const N: usize> {
    pub corners: Vec<[f64; N]>,
    pub radius: f64,
}

pub fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn minus<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    std::array::from_fn(|axis| a[axis] - b[axis])
}

impl<const N: usize> Hull<N> {
    fn reach(&self, way: [f64; N]) -> f64 {
        self.corners.iter().map(|&corner| dot(corner, way)).fold(f64::MIN, f64::max) + self.radius
    }

    /// How far the other must move this way to be clear.
    fn overlap(&self, other: &Self, way: [f64; N]) -> f64 {
        self.reach(way) + other.reach(way.map(|part| -part))
    }

    /// Each candidate for the normal with its overlap, the least first. That one is the depth, and
    /// is negative if they are apart. In space, the hulls must be balls or unturned boxes.
    pub fn ways_out(&self, other: &Self) -> Vec<(f64, [f64; N])> {
        let only = |mask: usize, way: [f64; N]| {
            std::array::from_fn(|axis| if mask >> axis & 1 == 1 { way[axis] } else { 0.0 })
        };
        let mut ways: Vec<[f64; N]> = (0..N).map(|axis| only(1 << axis, [1.0; N])).collect();
        for Self { corners, .. } in [self, other].into_iter().filter(|_| N == 2) {
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let side = minus(to, from);
                ways.push(std::array::from_fn(|axis| [side[1], -side[0]][axis]));
            }
        }
        if self.radius + other.radius > 0.0 {
            for &a in &self.corners {
                for &b in &other.corners {
                    // With one part left out, it is the way from a box's edge.
                    let masks = (1..1usize << N).filter(|mask| mask.count_ones() > 1);
                    ways.extend(masks.map(|mask| only(mask, minus(b, a))));
                }
            }
        }
        let mut ways: Vec<_> = ways
            .into_iter()
            .filter(|&way| dot(way, way) > 0.0)
            .flat_map(|way| [1.0, -1.0].map(|sign| way.map(|v| sign * v / dot(way, way).sqrt())))
            .map(|way| (self.overlap(other, way), way))
            .collect();
        ways.sort_by(|a, b| a.0.total_cmp(&b.0));
        ways
    }
}
