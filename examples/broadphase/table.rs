//! What is kept of one algorithm's run, and how it is printed.

use std::fmt;
use std::time::Duration;

pub const HEADING: &str =
    "algorithm           ms/frame   µs/ray   µs/box       tests     pairs  bytes/box  frames";

#[derive(Default)]
pub struct Row {
    /// These three are sums over the frames.
    pub time: Duration,
    pub tests: u64,
    pub pairs: usize,
    pub ray: Duration,
    pub box_query: Duration,
    pub bytes_per_box: usize,
    pub query_hash: u64,
    pub frame_hashes: Vec<u64>,
}

impl Row {
    /// The first thing on which two runs disagree, in the frames that both reached.
    pub fn difference_from(&self, other: &Self) -> Option<String> {
        if self.query_hash != other.query_hash {
            return Some("the queries".into());
        }
        let frame = self.frame_hashes.iter().zip(&other.frame_hashes).position(|(a, b)| a != b)?;
        Some(format!("the pairs of frame {}", frame + 1))
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let frames = self.frame_hashes.len();
        let time = self.time.as_secs_f64() * 1e3 / frames as f64;
        let [ray, area] = [self.ray, self.box_query].map(|time| time.as_secs_f64() * 1e6);
        let (tests, pairs) = (self.tests / frames as u64, self.pairs / frames);
        let bytes = self.bytes_per_box;
        write!(f, "{time:10.3} {ray:8.2} {area:8.2} {tests:11} {pairs:9} {bytes:10} {frames:7}")
    }
}
