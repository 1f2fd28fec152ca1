//! Runs the Tesseract program on one page.

use std::fs::File;
use std::io::{self, ErrorKind, Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use image::GrayImage;

use crate::Limits;

const MISSING: &str = "it is a scan and Tesseract is not installed, so a person must read it; to have scans read, \
                       install Tesseract (`apt install tesseract-ocr`, or `brew install tesseract`) on the PATH";

/// The page as hOCR, or the reason why a person must read it.
pub fn run(image: &GrayImage, scale: f32, limits: &Limits) -> Result<String, String> {
    try_run(image, scale, limits).map_err(|error| match error.kind() {
        ErrorKind::NotFound => MISSING.to_owned(),
        _ => format!("OCR failed, so a person must read it: {error}"),
    })
}

fn try_run(image: &GrayImage, scale: f32, limits: &Limits) -> io::Result<String> {
    // Files without names: nothing is left behind, and no pipe can fill while we wait.
    let scratch = || tempfile::tempfile().map_err(io::Error::other);
    let (mut input, output, log) = (scratch()?, scratch()?, scratch()?);
    writeln!(input, "P5 {} {} 255", image.width(), image.height())?;
    input.write_all(image)?;
    input.rewind()?;
    // Mode 6 reads straight across the page. Its own layout analysis drops lone figures in tables.
    let mut child = Command::new("tesseract")
        .args([
            "stdin",
            "stdout",
            "--psm",
            "6",
            "--dpi",
            &format!("{:.0}", scale * 72.0),
            "-c",
            "tessedit_create_hocr=1",
        ])
        // Pages are read side by side, and its own threads would only contend.
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(log.try_clone()?)
        .spawn()?;
    let started = Instant::now();
    loop {
        match child.try_wait()? {
            Some(status) if status.success() => return contents(output),
            Some(status) => {
                return Err(io::Error::other(format!("Tesseract ended with {status}: {}", contents(log)?.trim())));
            }
            None if started.elapsed().as_secs() >= limits.ocr_seconds => {
                child.kill()?;
                child.wait()?;
                return Err(io::Error::other(format!(
                    "it took over the limit of {} seconds (`ocr_seconds`)",
                    limits.ocr_seconds
                )));
            }
            None => std::thread::sleep(Duration::from_millis(4)),
        }
    }
}

fn contents(mut file: File) -> io::Result<String> {
    file.rewind()?;
    io::read_to_string(file)
}
