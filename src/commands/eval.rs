use std::num::NonZeroUsize;
use std::path::PathBuf;

use desk::{Policy, Result};
use evaluation::{Comparison, Figures, Setup, Spread, Suite, Variant, evaluate};

use crate::context::{Context, ReadingOptions};
use crate::output::Output;
use crate::plain;

#[derive(clap::Args)]
pub struct Eval {
    /// Folders of labelled agreements, notices or scenarios, or a folder that holds those three
    #[arg(required_unless_present = "gate", value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingOptions,
    /// Also run with this one setting of the policy changed, and compare case by case
    #[arg(long, value_name = "SETTING=VALUE")]
    compare: Vec<Variant>,
    /// Run this many times and show the spread, as a language model calls for
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Score only this many documents or scenarios of each set, evenly spaced
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// As a baseline, read notices with one prompt to the first llm.extract model and nothing else
    #[arg(long)]
    one_prompt: bool,
    /// List each miss
    #[arg(long)]
    misses: bool,
    /// Score the folders that this file of figures names, under the default policy, and fail on any drop
    #[arg(long, value_name = "FILE", conflicts_with_all = ["folders", "compare", "repeat", "sample", "one_prompt"])]
    gate: Option<PathBuf>,
    /// Make the scores the gate's new figures
    #[arg(long, requires = "gate", conflicts_with = "folders")]
    rewrite: bool,
}

impl Eval {
    pub fn run(self, context: &Context, output: &mut Output) -> Result<()> {
        let show = |output: &mut Output, report: &evaluation::Report| {
            output.data(report);
            output.for_people(|sheet| plain::report(sheet, report, self.misses));
            output.flush();
        };
        if let Some(file) = &self.gate {
            // The gate judges the program, so the policy of whoever runs it must not count.
            let setup = Setup { policy: self.reading.policy_or(|| Ok(Policy::default()))?, ..Setup::default() };
            let verdict = Figures::gate(file, &setup, self.rewrite, |report| show(output, report))?;
            output.show(&verdict);
            if !verdict.ok {
                output.fail();
            }
            return Ok(());
        }
        let (policy, sample) = (self.reading.policy(context)?, self.sample.map(NonZeroUsize::get));
        let variants = self.compare.iter().map(|variant| variant.applied_to(&policy)).collect::<Result<Vec<_>>>()?;
        let suites = self.folders.iter().map(|folder| Suite::all_in(folder)).collect::<Result<Vec<_>>>()?;
        for suite in suites.iter().flatten() {
            let runs = |policy: &Policy| {
                let setup = Setup { policy: policy.clone(), one_prompt: self.one_prompt, sample };
                (0..self.repeat.get()).map(|_| evaluate(suite, &setup)).collect::<Result<Vec<_>>>()
            };
            let base = runs(&policy)?;
            show(output, &base[0]);
            Spread::of(&base).iter().for_each(|spread| output.show(spread));
            for (variant, policy) in self.compare.iter().zip(&variants) {
                let runs = runs(policy)?;
                output.show(&Comparison::new(&base[0], variant, runs[0].clone()));
                Spread::of(&runs).iter().for_each(|spread| output.show(spread));
            }
        }
        Ok(())
    }
}
