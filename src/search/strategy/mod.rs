//! The sources of a search's inputs. The loop knows none of them by name.

mod climb;
mod commands;
mod edits;
mod given;
mod proposal;
mod random;
mod small;

pub use given::{Generated, Listed, Stored};
pub use proposal::{Proposal, Strategy};

use self::climb::Climb;
use self::commands::Commands;
use self::edits::{Edits, Rare};
use self::random::{Drawn, Largest, Medium};
use self::small::Small;
use super::goal::Aim;
use super::harness::Harness;
use super::space::Space;
use crate::input::Edit;

/// Most bugs show on small inputs, so the largest wait for this run, and then come this far apart.
/// An interpreter takes seconds over each, and has no overflow for them to find.
const LARGEST_COMPILED: (u64, u64) = (100, 10);
const LARGEST_INTERPRETED: (u64, u64) = (700, 250);

/// The strategies that make inputs from a spec. Each has a stream of random numbers of its own.
pub fn of_space<'a>(
    harness: &'a Harness<'a>,
    space: &'a Space<'a>,
    aim: Aim,
) -> Vec<Box<dyn Strategy + 'a>> {
    let (seed, commands) = (harness.setup.seed, Box::new(Commands::new(harness, space)));
    let stream = |number: u64| seed ^ number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let largest =
        |(first_run, gap)| Box::new(Largest { space, seed: stream(1), next: 0, first_run, gap });
    let constants = Box::new(Drawn::new(space, stream(2), Some(Edit::Constants(&space.constants))));
    match aim {
        Aim::MostWork => {
            vec![largest((0, 0)), constants, Box::new(Climb::new(space, stream(3))), commands]
        }
        Aim::Failure => vec![
            Box::new(Drawn::new(space, seed, None)),
            Box::new(Small::new(space)),
            constants,
            Box::new(Drawn::new(space, stream(3), Some(Edit::Ties))),
            Box::new(Edits::new(space, stream(4))),
            Box::new(Rare::new(space, stream(5))),
            largest(if space.is_interpreted { LARGEST_INTERPRETED } else { LARGEST_COMPILED }),
            Box::new(Medium { space, seed: stream(6), next: 0 }),
            commands,
        ],
    }
}
