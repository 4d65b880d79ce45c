//! Every tunable of how agents behave, with its unit and its reason.
//!
//! Nothing is in seconds or metres, so a crowd moves alike in any units. A length is in sectors or
//! in radii, and a time in steps or in *radius times*: the time that an agent takes to walk its own
//! radius. A *stride* is how far its top speed takes it in a step.

// Size

/// In sectors. A smaller agent keeps its distance as if it had this radius.
pub const MIN_RADIUS: f32 = 1.0 / 256.0;

/// The floor that an agent takes at rest, in square radii.
pub const FLOOR_AREA: f32 = 3.85;

// Sight

/// In radii beyond its edge. An agent brakes for those within the first, and dodges those within
/// the second. A long stride or time gap widens both, up to the third.
pub const CLOSE_RANGE: f32 = 1.0;
pub const SIGHT_RANGE: f32 = 4.0;
pub const MAX_RANGE: f32 = 8.0;

/// With a stride of over a radius it sees so many of those, or streams that meet would have no time
/// to form lanes.
pub const SIGHT_STRIDES: f32 = 6.0;

/// How far ahead of a walker the centre of its sight is, as a share of its range. What is behind it
/// needs no dodging.
pub const SIGHT_LEAD: f32 = 0.3;

/// In radii. With a longer stride, a neighbour that crosses its path could end deep in it unseen.
pub const SHORT_STRIDE: f32 = 0.5;

// Steering

/// In a radius time, an agent turns this share of the way to the velocity that it wants, and gains
/// at most this share of its top speed.
pub const AGILITY: f32 = 0.8;
pub const ACCELERATION: f32 = 0.4;

/// In steps. A large, slow agent would take seconds over that, so it is at its top speed after these.
pub const MAX_START_STEPS: f32 = 12.0;

/// In radii. One with a turn rate strays so far from its line in a radian, or so far beside a wall.
pub const TURNING_ROOM: f32 = 1.0;
pub const TURNING_ROOM_BY_WALL: f32 = 0.05;

/// As a share of a stride, the most that it dodges in a throng. With more it swings from side to
/// side, and never faces its way for long enough to drive.
pub const TURNING_DODGE: f32 = 0.2;

/// A dodge aims to miss by this many times the radii, and to be done this many times over by then.
pub const DODGE_CLEARANCE: f32 = 1.25;
pub const DODGE_HASTE: f32 = 1.5;

/// As a share of the radii. Those who meet head on keep right unless they are this far to the left
/// already, so that they choose alike and form lanes.
pub const KEEP_RIGHT: f32 = 0.5;

/// The cosine between two headings from which their agents go the same way, and do not dodge.
pub const SAME_WAY: f32 = 0.7;

/// As a share of its own stride. One who stands expects a walker to come on at least this fast, and
/// so makes way for one that it has brought to a stop.
pub const EXPECTED_APPROACH: f32 = 0.25;

/// An agent that is held up goes aside at this many times the rate that it wanted to.
pub const SIDESTEP: f32 = 4.0;

/// How strongly one that is stalled at a wall leaves it. Otherwise a single file forms along it.
pub const WALL_REPULSION: f32 = 2.0;

/// In radii. A wall that is nearer turns an agent, which may still go towards it at this share of a
/// stride.
pub const WALL_RANGE: f32 = 1.125;
pub const WALL_APPROACH: f32 = 0.1;

/// In company, an agent rounds a corner at most this many radii in a step. With longer strides, two
/// would wedge themselves into a door side by side.
pub const CORNER_STRIDE: f32 = 0.9;

/// As a share of a stride. Without it, a limit that is broken by a rounding would stop an agent.
pub const LIMIT_SLACK: f32 = 0.005;

/// A neighbour holds an agent up if it takes this share of the velocity that that wants.
pub const HELD_UP: f32 = 0.2;

// Right of way

/// An agent has the right of way over one that is this many times lighter.
pub const HEAVY: f32 = 3.0;

/// How deep it may press into one who must yield, as a share of the smaller radius. That is what
/// lets a crowd through a door, where equals would form an arch.
pub const PRESS_DEPTH: f32 = 0.25;

/// The share of that by which it presses on one who stands, and is not much lighter. More would
/// carry that one along.
pub const PRESS_ON_STANDING: f32 = 0.15;

/// How much of its share of parting them it is spared.
pub const ADVANTAGE: f32 = 0.6;

/// An agent counts on the one in front to go at most this many radii in a step, since it may stop.
pub const TRUST: f32 = 0.8;

/// The least time gap, in radius times.
pub const MIN_TIME_GAP: f32 = 0.2;

/// Under a time gap, an agent keeps this many radii more, and counts on this share of the speed of
/// the one in front. Both are fitted to people in corridors and at doors.
pub const PERSONAL_SPACE: f32 = 0.6;
pub const ANTICIPATION: f32 = 0.35;

// Separation

/// Two or three passes leave two to four times the overlap.
pub const PASSES: usize = 4;

/// Agents rest at this share of touching, so that the last of an overlap does not stir them.
pub const SPACING: f32 = 0.99;

/// A pass undoes this much of each overlap. With more, six contacts at once overshoot for ever.
pub const RELAXATION: f32 = 0.68;

/// A push may move an agent at this many times its speed.
pub const MAX_PUSH: f32 = 1.25;

/// One who stands ignores a push of less than this share of its speed. One who overlaps another by
/// this share of the smaller radius heeds much less, or the middle of a large group would stay so.
pub const MIN_PUSH: f32 = 0.02;
pub const DEEP_OVERLAP: f32 = 0.1;
pub const MIN_PUSH_WHEN_DEEP: f32 = MIN_PUSH / 32.0;

/// Two who stand in range of their target part only if they overlap by this share of it.
pub const STACKED: f32 = 0.35;

// Headings

/// The most steps between two reviews of a walker's heading.
pub const MAX_REVIEW_INTERVAL: u32 = 8;

/// In sectors. A flow changes little over the first length, the second where it is even, and the
/// third beside a wall.
pub const STEADY_FLOW: f32 = 1.0;
pub const STEADY_EVEN_FLOW: f32 = 2.0;
pub const STEADY_FLOW_BY_WALL: f32 = 0.3;

/// A squad shares flow tiles if it has this many members, or more than this many goals. Otherwise
/// each member follows a path, which takes far less time and memory.
pub const MIN_FLOW_MEMBERS: u32 = 8;
pub const MAX_PATH_GOALS: usize = 4;

/// In steps. Those whose flow takes longer than this follow a path until it is ready.
pub const FLOW_PATIENCE: u64 = 8;

/// In steps. A path that is still open is searched again this long after a change, if at all.
pub const REPATH_INTERVAL: u64 = 48;

/// Ground that costs this many times an agent's own is a wall to the pushes of a crowd.
pub const AVOIDED_COST: u16 = 2;

/// It is not if the agent's heading has this much of a part towards it, since its route enters it.
pub const ENTERING: f32 = 0.3;

/// In steps. One who is held up is looked at so often, and one whose tile is missing so often.
pub const HELD_UP_INTERVAL: u32 = 2 * MAX_REVIEW_INTERVAL;
pub const BUILD_INTERVAL: u32 = 3;

/// In steps. So often, an agent makes sure that the line to its place is still clear.
pub const SIGHT_INTERVAL: u32 = 64;

/// In radii from its place. Nearer than this, every review applies all the rules.
pub const FINAL_APPROACH: f32 = 16.0;

/// Within this many sectors of its goal, an agent goes straight there.
pub const LAST_STRETCH: f32 = 1.5;

/// In sectors. An agent looks for a shortcut from this far before a bend, and a diameter more, to
/// as far beyond it.
pub const LOOK_AHEAD: f32 = 1.0;

/// In sectors. One who is this near to another of its squad takes the same path, if it can see its
/// first bend.
pub const SHARING_RANGE: f32 = 12.0;

/// In sectors. Until its route is ready, an agent looks again after so far.
pub const RETRY_DISTANCE: f32 = 0.5;

// Places

/// Places lie this many radii apart, so that one who is a little off its own presses on nobody.
pub const PLACE_SPACING: f32 = 2.1;

/// An agent takes a place this many radii, and a sector, before it reaches its group's patch.
pub const CLAIM_RANGE: f32 = 3.0;

/// Places are laid out for those who are within this many times the radius of their patch. The rest
/// come too late to wait for.
pub const COHORT_RANGE: f32 = 5.0;

/// The most places that are laid out at once, and the most round a goal that has moved within so
/// many steps, since it will soon move again.
pub const MAX_COHORT: usize = 8192;
pub const MAX_MOVING_COHORT: usize = 256;
pub const MOVING_STEPS: u64 = 40;

/// In steps. A floor that has no room is not searched again for so long, or each who is left over
/// would flood it in every review.
pub const FULL_STEPS: u64 = 32;

/// A group sets off again when its goal has moved by this share of its patch, or of a sector.
pub const DRIFT: f32 = 0.25;

/// What a sector of walking counts for in choosing a place, beside a sector nearer to the goal.
pub const NEAR_SIDE_BIAS: f32 = 0.15;

/// In radii from its place. An agent arrives within the first if it is alone, the second in
/// company, and the third if it is stalled. Beyond the fourth it walks back.
pub const ARRIVAL_ALONE: f32 = 0.01;
pub const ARRIVAL_IN_COMPANY: f32 = 0.2;
pub const ARRIVAL_STALLED: f32 = 0.6;
pub const RETURN_DISTANCE: f32 = 0.8;

/// In radii. One who is at its place does not arrive while another of its group is this near and on
/// its way, since they may yet have to swap.
pub const COMPANY_RANGE: f32 = 3.0;

/// In radii. An agent slows down over this last stretch, to this share of its speed.
pub const SLOWING_DISTANCE: f32 = 1.5;
pub const MIN_ARRIVAL_SPEED: f32 = 0.25;

/// In radius times. One who stands goes back to its place, or to sleep, once it has been left alone
/// for so long.
pub const QUIET_TIME: f32 = 14.0;

/// So many tries at going round those who have settled, before an agent settles beside them.
pub const BYPASS_TRIES: u32 = 2;

/// In radii. One who is further than this from its place takes another if someone settles on it.
pub const OUSTING_RANGE: f32 = 12.0;

/// In radii. A place is shared if another reaches so near to its centre.
pub const SHARED_PLACE: f32 = 0.7;

/// In radii. An agent looks so far along its way for a free place.
pub const RIM_RANGE: f32 = 128.0;

// Waypoints and formations

/// In radii. An agent has passed a waypoint when it is so near to its own point beside that.
pub const PASSING_RANGE: f32 = 2.5;

/// Those who pass waypoints keep their offsets up to this many times the radius of a tight group.
pub const LOOSE_GROUP: f32 = 1.6;

/// From this many times that radius before a waypoint, they leave their route for their offsets.
pub const SPREADING_RANGE: f32 = 4.0;

/// Ranks and files are this many of the largest radius apart, so that a member can keep its pace.
pub const RANK_SPACING: f32 = 2.5;

/// Those in one rank differ in radius by at most this factor.
pub const RANK_SIZES: f32 = 1.5;

/// A member closes on its station in the time that it takes to walk so many radii, within these
/// steps. With less it would swing about that, and with more it would cut corners.
pub const STATION_LEAD: f32 = 8.0;
pub const STATION_STEPS: [f32; 2] = [6.0, 16.0];

/// In sectors. One who has found the whole way to its station clear goes on looking only so far.
pub const STATION_SIGHT: f32 = 12.0;

/// In steps, between two looks at a formation's members.
pub const MARCH_INTERVAL: u32 = 8;

/// The least and the most of its slowest member's speed that a formation goes at. Even that one must
/// be able to catch up.
pub const MARCH_PACES: [f32; 2] = [0.3, 0.96];

/// In radii. A formation slows down as a member falls this far behind, and its own extent.
/// It halts if all are the second behind.
pub const LAG_TOLERANCE: f32 = 10.0;
pub const LEASH: f32 = 3.0;

/// It does not wait for one who is this many times its own extent behind.
pub const STRAGGLING: f32 = 6.0;

/// As a share of its top speed. A member on its own route keeps moving, lest it plug a gate.
pub const MIN_MARCH_PACE: f32 = 0.15;

/// The cosine of a turn from which a formation faces about, and does not wheel.
pub const ABOUT_TURN: f32 = -0.5;

/// After so many tries at getting to its place in a formation, an agent settles beside that.
pub const FORMATION_TRIES: u32 = 12;

/// A place that is this many times further on foot than it looks, and a few sectors, is beyond a wall.
pub const MAX_DETOUR: f32 = 1.5;

/// A formation that is kept closes up to this many times the radius of a tight group.
pub const MAX_KEPT: f32 = 4.0 * LOOSE_GROUP;

/// The shares of its offset to the side that a member tries in turn.
pub const NARROWINGS: [f32; 4] = [1.0, 0.7, 0.35, 0.0];

// Ranges

/// In radii. No range is less, since an agent that may not push only creeps up to touching.
pub const MIN_RANGE: f32 = 0.1;

/// In radii. A place is this far within range, so that a nudge does not put its agent out.
pub const RANGE_MARGIN: f32 = 0.5;

/// Places on a ring lie this many radii apart, and it has at most so many.
pub const RING_SPACING: f32 = 2.1;
pub const MAX_RING_PLACES: usize = 256;

/// In radii. An agent takes one from so far out of range, and two sectors. It goes round so far
/// outside the ring. If it comes into range elsewhere, it moves over to one that is so near.
pub const RING_CLAIM_RANGE: f32 = 8.0;
pub const RING_LANE: f32 = 2.4;
pub const RING_SNAP: f32 = 1.2;

/// In radii. One who is in range goes so near to its place, since a ring has no room to spare.
pub const ARRIVAL_IN_RANGE: f32 = 0.02;

/// In radius times. One who has not got into a gap of the ring in so long takes another.
pub const STALL_ON_RING: f32 = 30.0;

/// In sectors. The routes of a chase follow their target when it has moved so far.
pub const CHASE_DRIFT: f32 = 0.25;

/// In steps. So often, one who has arrived looks at its target, or at how far it has turned.
pub const WATCH_INTERVAL: u32 = 2;

/// A place that cannot be seen counts as this many times as far.
pub const HIDDEN_PLACE: f32 = 2.0;

// Stalls

/// In radius times without gaining a radius. After the first an agent acts on one who stands in its
/// way, and after the second on a wall. After the third, others no longer count on it to get on.
pub const STALL_ON_STANDING: f32 = 4.0;
pub const STALL_ON_WALL: f32 = 8.0;
pub const STALL_ON_WALKER: f32 = 12.0;

/// Likewise for a walker that is stalled too. Most such meetings clear by themselves.
pub const STALL_ON_OPPONENT: f32 = 16.0;

/// After so long, one with a long stride presses as deep as any other, or a jam would hardly move.
pub const STALL_ON_CAUTION: f32 = 1.5;

/// After so long, an agent no longer hastens a sidestep that leads away from its goal.
pub const STALL_ON_RIM: f32 = 3.0;

/// One who is only slow, since it shoves another along, acts after so long.
pub const STALL_ON_SHOVING: f32 = 3.0;

/// In radius times, from one try at getting out of a stall to the next.
pub const RETRY_TIME: f32 = 6.0;

/// Factors on those times: against one who is under half its size, and at those who have settled.
pub const PATIENCE_WITH_SMALL: f32 = 0.3;
pub const PATIENCE_WITH_SETTLED: f32 = 0.5;

/// After asking for way so many times in one stall, an agent squeezes past: the first where there is
/// no room for two nearby, and the second in any narrow place, such as a door.
pub const MAX_CRAMPED_DEMANDS: u32 = 6;
pub const MAX_DEMANDS: u32 = 48;

/// How near that is, in the sum of their radii.
pub const ROOM_RANGE: f32 = 3.0;

/// A stall is over once the agent is this many radii nearer to its goal, or has had nothing to try
/// for this many radius times.
pub const HEADWAY: f32 = 12.0;
pub const STALL_MEMORY: f32 = 80.0;

/// In steps. Of two who block each other, one stands for so long.
pub const STANDOFF_STEPS: u32 = 32;

/// In radii. One who stands, and has been pushed so far without a break, braces itself.
pub const MAX_CARRY: f32 = 4.0;

/// In radii. One who is pushed back owes no more than this before it gains again.
pub const MAX_SETBACK: f32 = 4.0;

/// An agent overtakes one whose top speed is under this share of its own.
pub const SLOWER: f32 = 0.85;

/// In steps. One who has stood for so long is an obstacle to routes as well as to steering.
pub const OBSTACLE_DELAY: u64 = 3;

/// In radii. One who blocks others, and whom friends have pushed so far, is listed afresh.
pub const GUARD_DRIFT: f32 = 0.25;

/// After so many tries at getting its own way, an agent also tries the other side's.
pub const FIRST_TRIES: u32 = 3;

/// The cosine from an agent's heading within which another is in its way.
pub const IN_FRONT: f32 = 0.3;

/// A deadlock is looked for among so many agents, each held up by the next.
pub const LONGEST_CYCLE: usize = 6;

// Detours

/// What a step through an agent that could be pushed aside costs beyond one on open ground.
pub const PUSHING_WEIGHT: u8 = 3;

/// In radius times. A detour is given up after this long, and twice its own walk.
pub const DETOUR_TIME: f32 = 8.0;

/// In radius times, the longest that an agent waits for another to pass.
pub const MAX_WAIT: f32 = 60.0;

/// In radii. An agent goes no further than this to let another by, and the width of the two.
pub const MAX_BACKING: f32 = 14.0;

/// In steps, between two looks at whether it has.
pub const WAIT_INTERVAL: u32 = 4;

// Congestion

/// In radius times. One that has been stalled so long is in a queue.
pub const QUEUE_TIME: f32 = 4.0;

/// A door's queue is those within this many sectors who face it.
pub const QUEUE_RANGE: i32 = 8;

/// A door's congestion cost changes by no less than this, since each change makes routes plan again.
pub const CONGESTION_STEP: u8 = 8;

/// In radius times, from one measuring of the queues to the next.
pub const CONGESTION_INTERVAL: f32 = 8.0;

/// The floor that one who queues counts for, in square radii. It is more than it takes, since others
/// are still coming.
pub const QUEUE_AREA: f32 = 7.5;

// Budgets, in cells of a search. 16,384 take about a millisecond.

/// For flow tiles, by default.
pub const ROUTE_BUDGET: u32 = 16_384;

/// Paths get this many times that, since each serves an agent that has no way at all.
pub const PATH_BUDGET: i64 = 2;

/// For short paths and for laying out places.
pub const LOCAL_BUDGET: i64 = 16_384;

/// In a step, so many tiles have their obstacles redrawn, so many their queues measured, and so
/// many orders their fallback goals checked.
pub const OBSTACLE_TILES: usize = 32;
pub const CONGESTION_TILES: usize = 4;
pub const CHECKED_ORDERS: usize = 64;
