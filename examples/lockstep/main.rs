//! Teaches rollback: sharing a game between machines with GGRS, and taking snapshots that allocate
//! nothing.
//!
//! It plays the same inputs three ways, which must end on one checksum: straight through, in a sync
//! test that rolls back 7 frames at every frame, and on two peers that talk over loopback UDP.

#[allow(dead_code)] // The battle uses more of it.
#[path = "../common/checksum.rs"]
mod checksum;
mod game;
mod loopback;

use game::{Game, Input};
use ggrs::{Frame, GgrsError, GgrsRequest, PlayerType, SessionBuilder, SessionState};
use loopback::Loopback;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const FRAMES: Frame = 300;
const ROLLBACK: usize = 7;

#[derive(Debug)]
struct Rules;

impl ggrs::Config for Rules {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// GGRS would drop each state and take a new one, so we keep them ourselves.
    type State = ();
    type Address = SocketAddr;
}

/// Stands in for a player's keys.
fn input(player: usize, frame: Frame) -> Input {
    let inwards = if player == 0 { 1 } else { -1 };
    let ways = [[inwards, 0], [inwards, 1], [0, -1], [-inwards, 0], [inwards, -1], [0, 1]];
    let beat = frame as usize / (17 + 6 * player);
    Input { way: ways[beat % ways.len()], drops_slime: frame % (61 + player as Frame * 9) == 50 }
}

/// One machine's game, and its latest snapshots.
struct Machine {
    game: Game,
    snapshots: Vec<Game>,
    rollbacks: u32,
    /// At the last frame, as most recently played.
    checksum: Option<u64>,
}

impl Machine {
    fn new() -> Outcome<Self> {
        let snapshots = (0..ROLLBACK + 3).map(|_| Game::new()).collect::<Result<_, _>>()?;
        Ok(Self { game: Game::new()?, snapshots, rollbacks: 0, checksum: None })
    }

    fn obey(&mut self, requests: Vec<GgrsRequest<Rules>>) -> Outcome<()> {
        let ring = self.snapshots.len();
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    self.snapshots[frame as usize % ring].copy_from(&self.game);
                    let checksum = self.game.checksum();
                    cell.save(frame, Some(()), Some(checksum.into()));
                    if frame == FRAMES {
                        self.checksum = Some(checksum);
                    }
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.game.copy_from(&self.snapshots[frame as usize % ring]);
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.game.tick(inputs.into_iter().map(|(input, _)| input))?;
                }
            }
        }
        Ok(())
    }
}

fn session() -> Outcome<SessionBuilder<Rules>> {
    Ok(SessionBuilder::new().with_num_players(2)?.with_max_prediction_window(ROLLBACK + 1))
}

/// GGRS fails it if a frame that is played again has another checksum.
fn sync_test() -> Outcome<Machine> {
    let mut session = session()?.with_check_distance(ROLLBACK).start_synctest_session()?;
    let mut machine = Machine::new()?;
    for frame in 0..=FRAMES {
        (0..2).try_for_each(|player| session.add_local_input(player, input(player, frame)))?;
        machine.obey(session.advance_frame()?)?;
    }
    Ok(machine)
}

fn two_peers() -> Outcome<Vec<Machine>> {
    let ((first, first_address), (second, second_address)) = (Loopback::open()?, Loopback::open()?);
    let mut peers = Vec::new();
    for (player, socket, other) in [(0, first, second_address), (1, second, first_address)] {
        let players = session()?.add_player(PlayerType::Local, player)?;
        let players = players.add_player(PlayerType::Remote(other), 1 - player)?;
        peers.push((players.start_p2p_session(socket)?, Machine::new()?));
    }
    // Past this, the last frame can no longer be rolled back.
    let (end, deadline) =
        (FRAMES + 3 * ROLLBACK as Frame, Instant::now() + Duration::from_secs(60));
    let mut bursts = [7, 1, 1, 7].into_iter().cycle();
    while peers.iter().any(|(session, _)| session.current_frame() < end) {
        for (player, (session, machine)) in peers.iter_mut().enumerate() {
            session.poll_remote_clients();
            // They take turns to run ahead on guesses, as lag would make them.
            let is_running = session.current_state() == SessionState::Running;
            for _ in 0..bursts.next().filter(|_| is_running).unwrap_or(0) {
                session.add_local_input(player, input(player, session.current_frame()))?;
                match session.advance_frame() {
                    Err(GgrsError::PredictionThreshold) => break,
                    requests => machine.obey(requests?)?,
                }
            }
        }
        if Instant::now() > deadline {
            return Err("the peers lost touch".into());
        }
    }
    Ok(peers.into_iter().map(|(_, machine)| machine).collect())
}

fn main() -> Outcome<()> {
    let mut game = Game::new()?;
    for frame in 0..FRAMES {
        game.tick((0..2).map(|player| input(player, frame)))?;
    }
    println!("straight through: checksum {:016x}, {} sheep penned", game.checksum(), game.penned);

    let machines = [sync_test()?].into_iter().chain(two_peers()?);
    for (name, machine) in ["sync test", "first peer", "second peer"].into_iter().zip(machines) {
        let checksum = machine.checksum.ok_or("the last frame was never saved")?;
        println!("{name:>16}: checksum {checksum:016x}, {} rollbacks", machine.rollbacks);
        if checksum != game.checksum() {
            return Err(format!("the {name} ended on another game").into());
        }
    }
    Ok(())
}
