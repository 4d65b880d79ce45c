//! What an agent makes of its situation in a `review`, with a file for each rule.
//!
//! | file | the rule |
//! |---|---|
//! | `conduct` | Which of the others applies, by the agent's task. |
//! | `routing` | It follows `flows` or one of the `paths`. If obstacles shut every way, it takes the one that it would without them. |
//! | `arrival` | It takes a place of its own, arrives there, and goes back when it has been pushed off. |
//! | `swaps` | It swaps places with those of its group whose ways it would cross. |
//! | `latecomers` | If those who have settled shut it out, it takes another of the `places`, beside them. |
//! | `gathering` | A group's places are laid out on the `floor` round its goal, and given out by `matching`. |
//! | `waypoints` | It passes each at its own offset. |
//! | `ranges` | It arrives in range of its target, on a ring. |
//! | `stations` | It keeps its own in a formation, which `formations` lays out and `marches` leads. |
//! | `stalls` | One who makes no headway goes round, asks for way, waits, or squeezes past. |
//! | `carried` | One who is pushed along braces itself. |
//! | `detours` | How it goes round and gives way, by a `short_path` along the `trace` of a way. |

mod arrival;
mod carried;
mod conduct;
mod detours;
mod floor;
mod flows;
mod formations;
mod gathering;
mod latecomers;
mod marches;
mod matching;
mod paths;
mod places;
mod ranges;
mod review;
mod routing;
mod short_path;
mod stalls;
mod stations;
mod swaps;
mod trace;
mod waypoints;

pub(super) use arrival::claim_range;
pub(super) use conduct::decide;
pub(super) use flows::{FlowReader, Reading};
pub(super) use marches::lead;
pub(super) use ranges::ring_claim_range;
pub(super) use review::{Budget, Review, Tools, Walker, Way};
pub(super) use routing::is_slow_to_come;
pub(super) use stations::Member;
pub(super) use trace::whole_way;
