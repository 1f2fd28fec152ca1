//! A real server and a real Chromium, each ended when the test is.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(90);
pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    pub client: Client,
    url: String,
    /// The demo's password, or a new desk's set-up link.
    pub welcome: String,
    _processes: [Process; 2],
    pub folder: TempDir,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// What follows each of these in a program's output, in turn. The rest is drained, so that the program never blocks.
fn printed_after<const COUNT: usize>(output: impl Read + Send + 'static, leads: [&str; COUNT]) -> [String; COUNT] {
    let mut lines = BufReader::new(output).lines().map_while(Result::ok);
    let found = leads.map(|lead| {
        let mut shown = lines.by_ref().inspect(|line| eprintln!("{line}"));
        shown.find_map(|line| Some(line.split_once(lead)?.1.to_owned())).expect(lead)
    });
    std::thread::spawn(move || lines.count());
    found
}

impl Browser {
    pub async fn at_new_desk() -> Option<Self> {
        Self::start(&[], "To make the first admin, open ").await
    }

    pub async fn at_demo(name: &str) -> Option<Self> {
        let browser = Self::start(&["--demo"], "with the password ").await?;
        browser.sign_in(name, &browser.welcome).await;
        Some(browser)
    }

    async fn start(options: &[&str], welcome: &str) -> Option<Self> {
        let (chromium, chromedriver) = (testkit::program("chromium")?, testkit::program("chromedriver")?);
        let folder = tempfile::tempdir().unwrap();
        let mut serve = crate::harness::countersign();
        serve.arg("--data").arg(folder.path().join("desk")).args(["serve", "--listen", "127.0.0.1:0"]).args(options);
        let mut server = Process(serve.stderr(Stdio::piped()).spawn().unwrap());
        let [url, welcome] = printed_after(server.0.stderr.take().unwrap(), ["Countersign is at ", welcome]);

        let mut driver = Process(Command::new(chromedriver).arg("--port=0").stdout(Stdio::piped()).spawn().unwrap());
        let [port] = printed_after(driver.0.stdout.take().unwrap(), ["successfully on port "]);
        let profile = format!("--user-data-dir={}", folder.path().join("profile").display());
        // Over a pipe, Chromium ends when its driver does.
        let pipe = "--remote-debugging-pipe";
        let arguments =
            ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1366,900", pipe, &profile];
        let capabilities = [("goog:chromeOptions".to_owned(), json!({ "binary": chromium, "args": arguments }))];
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let address = format!("http://127.0.0.1:{}", port.trim_end_matches('.'));
        let client = builder.capabilities(capabilities.into_iter().collect()).connect(&address).await.unwrap();
        Some(Self { client, url, welcome, _processes: [driver, server], folder })
    }

    pub async fn visit(&self, path: &str) {
        self.client.goto(&format!("{}{}", self.url, path.trim_start_matches(&self.url))).await.unwrap();
    }

    pub async fn sign_in(&self, name: &str, password: &str) {
        self.visit("/queue").await;
        self.fill("[name=name]", name).await;
        self.fill("[name=password]", &format!("{password}{ENTER}")).await;
        self.sees("h1", "Queue").await;
    }

    pub async fn sign_out(&self) {
        self.click("[title='Sign out']").await;
        self.sees("h1", "Sign in").await;
    }

    /// Opens the one document in the queue whose row has this text.
    pub async fn review(&self, text: &str) {
        self.visit(&format!("/queue?text={text}")).await;
        self.sees("#tally", "1 of").await;
        let link = self.find(".opens").await.attr("href").await.unwrap().unwrap();
        self.visit(link.split('?').next().unwrap()).await;
        self.find("[data-page-count]:not(:empty)").await;
    }

    pub async fn upload(&self, files: &[&Path]) {
        self.visit("/upload").await;
        let paths: Vec<_> = files.iter().map(|file| file.canonicalize().unwrap().display().to_string()).collect();
        self.find("#files").await.send_keys(&paths.join("\n")).await.unwrap();
        self.sees("#uploads [role=status]", &format!("{0} of {0} done", files.len())).await;
    }

    pub async fn find(&self, selector: &str) -> Element {
        let waiting = self.client.wait().at_most(PATIENCE).every(Duration::from_millis(50));
        waiting.for_element(Locator::Css(selector)).await.expect(selector)
    }

    pub async fn click(&self, selector: &str) {
        self.find(selector).await.click().await.expect(selector);
    }

    /// Types over what a control holds.
    pub async fn fill(&self, selector: &str, text: &str) {
        const SELECT_ALL: &str = "\u{e009}a\u{e000}";
        self.find(selector).await.send_keys(&format!("{SELECT_ALL}{text}")).await.expect(selector);
    }

    /// Types wherever the focus is.
    pub async fn press(&self, keys: &str) {
        self.client.active_element().await.unwrap().send_keys(keys).await.unwrap();
    }

    pub async fn run(&self, script: &str, arguments: Vec<Value>) -> Value {
        self.client.execute(script, arguments).await.unwrap()
    }

    /// Waits until the visible text of what matches includes this.
    pub async fn sees(&self, selector: &str, wanted: &str) {
        let script = "return [...document.querySelectorAll(arguments[0])]
            .filter((it) => it.checkVisibility()).map((it) => it.innerText).join(' ').replace(/\\s+/g, ' ')";
        let began = Instant::now();
        loop {
            // A page that is being left has no answer.
            let text = self.client.execute(script, vec![json!(selector)]).await.unwrap_or_default();
            if text.as_str().is_some_and(|text| text.contains(wanted)) {
                return;
            }
            assert!(began.elapsed() < PATIENCE, "{selector} should show {wanted:?}, and shows {text}");
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
}
