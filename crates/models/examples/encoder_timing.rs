//! Times the local model's parts in a fresh process.

use std::time::Instant;

use models::{Encoder, EncoderSettings, Result};

fn timed<T>(task: &str, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    println!("{:9.3} ms  {task}", started.elapsed().as_secs_f64() * 1e3);
    result
}

fn main() -> Result<()> {
    let clause = "The Borrower may prepay any Loan, in whole or in part, on three Business Days' notice. ".repeat(10);
    let encoder = timed("make the encoder", || Encoder::new(&EncoderSettings::default()));
    let statics = timed("load the static vectors", || encoder.statics())?;
    let tokens = statics.tokenise(&clause).len();
    timed(&format!("average {tokens} static vectors"), || statics.embed(&clause));
    timed("load the transformer and embed one word", || encoder.embed(&["loan"]))?;
    timed("embed a label", || encoder.embed(&["Total amount payable"]))?;
    timed(&format!("embed {tokens} tokens"), || encoder.embed(&[&clause]))?;
    Ok(())
}
