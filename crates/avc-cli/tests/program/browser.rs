//! Headless Chromium, driven through its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::Desk;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --remote-debugging-pipe";

pub struct Browser {
    chromium: Child,
    answers: BufReader<ChildStdout>,
    tab: Option<Value>,
}

impl Browser {
    pub fn open(desk: &Desk, address: &str) -> Self {
        let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
        let mut shell = Command::new("sh");
        shell
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .args(FLAGS.split(' '))
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", desk.path("profile").display()));
        let mut chromium = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut browser =
            Self { answers: BufReader::new(chromium.stdout.take().unwrap()), chromium, tab: None };
        let target = browser.call("Target.createTarget", json!({"url": address}));
        browser.tab = Some(
            browser.call(
                "Target.attachToTarget",
                json!({"targetId": target["targetId"], "flatten": true}),
            )["sessionId"]
                .take(),
        );
        browser
    }

    /// The value of a JavaScript expression, as soon as it is truthy.
    #[track_caller]
    pub fn wait_for(&mut self, expression: &str) -> Value {
        for _ in 0..300 {
            let value = self.call(
                "Runtime.evaluate",
                json!({"expression": format!("({expression}) || null"), "returnByValue": true}),
            )["result"]["value"]
                .take();
            if !value.is_null() {
                return value;
            }
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        panic!("the page never had {expression}");
    }

    /// Presses and releases a key, such as `Tab` or `Enter`.
    pub fn press(&mut self, key: &str) {
        let (code, text) = if key == "Enter" { (13, "\r") } else { (9, "") };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// A phone's window, in the dark.
    pub fn narrow_and_dark(&mut self) {
        let metrics = json!({"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": true});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
        );
    }

    pub fn download_to(&mut self, desk: &Desk) {
        self.call(
            "Page.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": desk.path("")}),
        );
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut call = json!({"id": 1, "method": method, "params": parameters});
        self.tab.iter().for_each(|tab| call["sessionId"] = tab.clone());
        write!(self.chromium.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        let messages = (&mut self.answers)
            .split(0)
            .map(|message| serde_json::from_slice::<Value>(&message.unwrap()).unwrap());
        messages.into_iter().find(|message| message["id"] == 1).expect("Chromium answers")["result"]
            .take()
    }
}

impl Drop for Browser {
    /// Waiting closes the pipe, at which Chromium ends.
    fn drop(&mut self) {
        _ = self.chromium.wait();
    }
}
