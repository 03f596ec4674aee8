//! Shares the duration among the searches, and shows each one's seconds as the progress bar.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::judge::Progress;
use crate::model::lock;

/// A stage that has done too little to show anything may go on for this much longer.
pub const GRACE: Duration = Duration::from_secs(10);

pub struct Clock<'a> {
    bar: &'a dyn Progress,
    duration: Duration,
    stage: Mutex<Stage>,
}

struct Stage {
    name: &'static str,
    length: Duration,
    started: Instant,
    seconds_shown: u64,
}

impl Stage {
    fn new(name: &'static str, length: Duration) -> Self {
        Self { name, length, started: Instant::now(), seconds_shown: 0 }
    }
}

impl<'a> Clock<'a> {
    pub fn new(bar: &'a dyn Progress, duration: Duration) -> Self {
        Self { bar, duration, stage: Mutex::new(Stage::new("", Duration::ZERO)) }
    }

    /// Starts a stage with this percentage of the duration, and gives its length.
    pub fn start(&self, name: &'static str, percent: u32) -> Duration {
        let length = self.duration / 100 * percent;
        *lock(&self.stage) = Stage::new(name, length);
        self.begin(name, None);
        length
    }

    /// Does work that is no part of the duration, such as a build.
    pub fn uncounted<T>(&self, work: impl FnOnce() -> T) -> T {
        let (started, done) = (Instant::now(), work());
        lock(&self.stage).started += started.elapsed();
        self.begin("", None);
        done
    }

    pub fn is_late(&self, has_done_little: bool) -> bool {
        self.step();
        let stage = lock(&self.stage);
        stage.started.elapsed()
            >= stage.length + if has_done_little { GRACE } else { Duration::ZERO }
    }
}

impl Progress for Clock<'_> {
    /// Whatever a search begins is shown as the stage that it is part of.
    fn begin(&self, _: &str, _: Option<u64>) {
        let mut stage = lock(&self.stage);
        stage.seconds_shown = 0;
        self.bar.begin(stage.name, Some(stage.length.as_secs().max(1)));
    }

    fn step(&self) {
        let mut stage = lock(&self.stage);
        while stage.seconds_shown < stage.started.elapsed().min(stage.length).as_secs() {
            stage.seconds_shown += 1;
            self.bar.step();
        }
    }
}
