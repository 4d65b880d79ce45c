//! What the page may ask for.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::common::canvas::{Canvas, Colour};
use crate::common::failure::Failure;
use crate::legend::Key;
use crate::scenes::{MENU, Scene, Table};
use crate::settings::Settings;
use crate::tools::{Command, Gesture, Tool};
use crate::weapons::{FIRE, Weapons};

/// The colour beyond the world's edge, which is the page's own.
const BACKGROUND: Colour = Colour::hex(0x0a0c0f);
/// How long an outcome is shown before the scene starts again.
const OUTCOME_SECONDS: u32 = 4;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Request {
    /// Names and values. The first such request starts a scene.
    Configure {
        changes: Vec<(String, String)>,
    },
    Play {
        action: Action,
    },
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Action {
    Tick,
    Restart,
    Use {
        gesture: Gesture,
    },
    Command {
        name: Command,
    },
    /// The gesture is one that is still under way.
    Draw {
        centre: [f32; 2],
        scale: f32,
        size: [u32; 2],
        gesture: Option<Gesture>,
    },
    Figures,
}

pub struct Testbed {
    settings: Settings,
    scene: Box<dyn Scene>,
    weapons: Weapons,
    /// The page reads its pixels where they lie.
    canvas: Option<Canvas>,
    round: u64,
    ticks: u64,
    struck: usize,
    /// How the round ended, and the ticks left until the next.
    outcome: Option<(String, u32)>,
}

pub fn obey(testbed: &mut Option<Testbed>, request: Request) -> Result<Value, Failure> {
    match request {
        Request::Configure { changes } => configure(testbed, changes),
        Request::Play { action } => {
            testbed.as_mut().ok_or_else(|| Failure::new("no scene has started"))?.play(action)
        }
    }
}

fn configure(
    testbed: &mut Option<Testbed>,
    changes: Vec<(String, String)>,
) -> Result<Value, Failure> {
    let mut settings =
        testbed.as_ref().map_or_else(|| Settings::usual(&MENU[0]), |old| old.settings.clone());
    let refusals = settings.change(changes);
    let testbed = match testbed {
        Some(old) if settings.continues(&old.settings) => {
            if settings.algorithm()? != old.settings.algorithm()? {
                old.scene.set_algorithm(settings.algorithm()?);
            }
            old.settings = settings;
            old
        }
        _ => testbed.insert(Testbed::new(settings, 1)?),
    };
    Ok(json!({ "running": testbed.describe(), "refusals": refusals }))
}

impl Testbed {
    fn new(settings: Settings, round: u64) -> Result<Self, Failure> {
        let scene = (settings.entry.start)(&settings.setup(round)?)?;
        let weapons = Weapons::new(scene.bounds())?;
        Ok(Self {
            settings,
            scene,
            weapons,
            canvas: None,
            round,
            ticks: 0,
            struck: 0,
            outcome: None,
        })
    }

    fn is_armed(&self) -> bool {
        self.settings.entry.tools.contains(&Tool::Attack)
    }

    fn describe(&self) -> Value {
        let (entry, bounds) = (self.settings.entry, self.scene.bounds());
        let mut legend = self.scene.legend(self.settings.overlay);
        if self.is_armed() {
            legend.push(Key::ring(FIRE, "your bombs and shots"));
        }
        let tools = entry.tools.iter().map(|tool| tool.to_json());
        json!({
            "name": entry.name,
            "about": entry.about,
            "controls": self.settings.controls(),
            "isPaused": self.settings.is_paused(),
            "ticksASecond": entry.ticks_a_second,
            "bounds": [bounds.min(), bounds.max()],
            "tools": Value::from_iter(tools),
            "legend": Value::from_iter(legend.iter().map(Key::to_json)),
        })
    }

    fn play(&mut self, action: Action) -> Result<Value, Failure> {
        match action {
            Action::Tick => self.tick()?,
            Action::Restart => *self = Self::new(self.settings.clone(), 1)?,
            Action::Use { gesture } if gesture.tool == Tool::Attack => {
                self.weapons.fire(&gesture)?
            }
            Action::Use { gesture } => self.scene.apply(&gesture)?,
            Action::Command { name } => self.scene.command(name)?,
            Action::Draw { centre, scale, size, gesture } => {
                return Ok(self.draw(Canvas::from_camera(centre, scale, size, BACKGROUND), gesture));
            }
            Action::Figures => return Ok(self.figures()),
        }
        Ok(Value::Null)
    }

    fn tick(&mut self) -> Result<(), Failure> {
        if self.weapons.are_live() {
            self.struck += self.scene.suffer(&self.weapons);
        }
        self.weapons.tick();
        self.scene.tick()?;
        self.ticks += 1;
        match &mut self.outcome {
            Some((_, 1)) => *self = Self::new(self.settings.clone(), self.round + 1)?,
            Some((_, left)) => *left -= 1,
            None => {
                let wait = OUTCOME_SECONDS * self.settings.entry.ticks_a_second;
                self.outcome = self.scene.outcome().map(|outcome| (outcome, wait));
            }
        }
        Ok(())
    }

    fn draw(&mut self, mut canvas: Canvas, gesture: Option<Gesture>) -> Value {
        self.scene.draw(&mut canvas, self.settings.overlay);
        self.weapons.draw(&mut canvas);
        match gesture {
            Some(Gesture { tool: Tool::Attack | Tool::Ignite, from, to, .. }) if from != to => {
                canvas.line(from, to, 1.5, FIRE)
            }
            Some(gesture) => self.scene.preview(&mut canvas, &gesture),
            None => {}
        }
        let canvas = self.canvas.insert(canvas);
        let address = canvas.pixels().as_ptr().expose_provenance();
        json!({ "width": canvas.width(), "height": canvas.height(), "address": address })
    }

    fn figures(&self) -> Value {
        let mut tables = self.scene.tables();
        if self.is_armed() {
            let counts = [("alive", self.scene.population()), ("struck by you", self.struck)];
            tables.insert(0, Table::of_counts("Population", &counts));
        }
        let outcome = self.outcome.as_ref().map(|(outcome, left)| {
            let seconds = left.div_ceil(self.settings.entry.ticks_a_second);
            format!("{outcome} It starts again in {seconds} s.")
        });
        let commands =
            self.scene.commands().into_iter().map(|(command, is_on)| command.to_json(is_on));
        json!({ "ticks": self.ticks, "outcome": outcome, "tables": tables, "commands": Value::from_iter(commands) })
    }
}
