//! The camera's images and the marks, as they arrive.

use std::sync::Arc;
use std::task::{Wake, Waker};
use std::thread::Thread;
use std::time::{Duration, Instant};

use avc_jobs::{Observer, message, warn};
use avc_vision::{Frame, RosHeader, RosImage, RosMark, RosMessage, Stopper};

use super::network::{Network, Offer, Subscription};
use crate::Error;

/// How often it looks at who publishes what, and hears a stop.
const LOOK_AROUND: Duration = Duration::from_millis(100);
/// Discovery takes less than this.
const PATIENCE: Duration = Duration::from_secs(4);
/// A step of the stamps that is so many seconds longer than the wait for it is a clock that was set.
const CLOCK_JUMP: f64 = 1.0;

pub(crate) enum Input {
    Frame(Frame),
    Mark(RosMark),
}

/// A topic, which is subscribed to once somebody publishes it.
struct Inlet {
    topic: String,
    subscribed: Option<(Offer, Subscription)>,
}

impl Inlet {
    fn follow(&mut self, network: &Network, offer: Offer, depth: i32) -> Result<(), Error> {
        if self.subscribed.as_ref().is_none_or(|(own, _)| *own != offer) {
            self.subscribed = None;
            let subscription = network.subscribe(&self.topic, &offer, depth)?;
            self.subscribed = Some((offer, subscription));
        }
        Ok(())
    }

    /// Its oldest message. Without one, the next wakes this thread.
    fn take(&self) -> Option<Vec<u8>> {
        let (_, subscription) = self.subscribed.as_ref()?;
        subscription.set_waker(Some(Waker::from(Arc::new(Sleeper(std::thread::current())))));
        subscription.drain_read_notifications();
        Some(subscription.try_take_one().ok()??.sample)
    }

    fn message<'a>(&'a self, bytes: &'a [u8]) -> RosMessage<'a> {
        let kind = self.subscribed.as_ref().map_or("", |(offer, _)| &offer.kind);
        RosMessage { kind, is_cdr: true, bytes }
    }
}

struct Sleeper(Thread);

impl Wake for Sleeper {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

pub(super) struct Inputs {
    images: Inlet,
    marks: Inlet,
    pub(super) stopper: Stopper,
    received: usize,
    /// Those of the latest frame.
    pub(super) header: RosHeader,
    time: Option<f64>,
    arrived: Instant,
    looked_around: Option<Instant>,
    /// What the user was last told of the silence, or of an image.
    complaint: String,
}

impl Inputs {
    pub(super) fn new(images: &str, marks: &str) -> Self {
        let inlet = |topic: &str| Inlet {
            topic: format!("/{}", topic.trim_start_matches('/')),
            subscribed: None,
        };
        Self {
            images: inlet(images),
            marks: inlet(marks),
            stopper: Stopper::default(),
            received: 0,
            header: RosHeader::default(),
            time: None,
            arrived: Instant::now(),
            looked_around: None,
            complaint: String::new(),
        }
    }

    /// Waits for a mark or the newest image. `None` once it is stopped.
    pub(super) fn next(
        &mut self,
        network: &Network,
        observer: Observer,
    ) -> Result<Option<Input>, Error> {
        while !self.stopper.is_stopped() {
            if self.looked_around.is_none_or(|then| then.elapsed() >= LOOK_AROUND) {
                self.look_around(network, observer)?;
            }
            if let Some(bytes) = self.marks.take() {
                return Ok(Some(Input::Mark(
                    RosMark::parse(self.marks.message(&bytes)).unwrap_or_default(),
                )));
            }
            let waiting = std::iter::from_fn(|| self.images.take()).enumerate().last();
            let Some((dropped, newest)) = waiting else {
                std::thread::park_timeout(LOOK_AROUND);
                continue;
            };
            self.received += dropped + 1;
            match self.frame_of(&newest) {
                Ok(frame) => return Ok(Some(Input::Frame(frame))),
                Err(cause) => self.complain(format!("an image is left out: {cause}"), observer),
            }
        }
        Ok(None)
    }

    fn frame_of(&mut self, bytes: &[u8]) -> Result<Frame, String> {
        let message = RosImage::parse(self.images.message(bytes))?;
        let image = message.decode()?;
        let waited = self.arrived.elapsed().as_secs_f64();
        let stamped = message.header.stamp() - self.header.stamp();
        let step = if stamped > 0.0 && stamped < waited + CLOCK_JUMP { stamped } else { waited };
        let time = self.time.map_or(0.0, |latest| ((latest + step) * 1e6).round() / 1e6);
        self.header = message.header;
        self.time = Some(time);
        self.arrived = Instant::now();

        let mut frame = Frame::new(self.received - 1, time, image);
        frame.stamp = Some(self.header.stamp());
        Ok(frame)
    }

    fn look_around(&mut self, network: &Network, observer: Observer) -> Result<(), Error> {
        self.looked_around = Some(Instant::now());
        let offers = network.offers();
        if let Some(offer) = offers.get(&self.marks.topic) {
            self.marks.follow(network, offer.clone(), 64)?;
        }
        let offer = offers.get(&self.images.topic);
        let is_of_images = offer.is_some_and(|offer| RosImage::is_kind(&offer.kind));
        if let Some(offer) = offer.filter(|_| is_of_images) {
            self.images.follow(network, Offer { is_reliable: false, ..offer.clone() }, 5)?;
        }
        if self.arrived.elapsed() < PATIENCE {
            return Ok(());
        }
        let cameras = offers.iter().filter(|(_, offer)| RosImage::is_kind(&offer.kind));
        let cameras = match Vec::from_iter(cameras.map(|(topic, _)| topic.as_str())).join(", ") {
            none if none.is_empty() => "no topic has images; check ROS_DOMAIN_ID".into(),
            some => format!("the topics of images are {some:.500}"),
        };
        let complaint = match offer {
            Some(_) if is_of_images => {
                "no whole image arrives. If the camera runs, take its compressed topic, or raise \
                                        Linux's net.core.rmem_max to 32 MB"
                    .into()
            }
            Some(Offer { kind, .. }) => {
                return Err(Error::Ros(message!(
                    "{} has {kind:.100}, and no images; {cameras}",
                    self.images.topic
                )));
            }
            None => format!("waiting, since nobody publishes it; {cameras}"),
        };
        self.complain(complaint, observer);
        Ok(())
    }

    /// It does not repeat itself.
    fn complain(&mut self, complaint: String, observer: Observer) {
        if complaint != self.complaint {
            warn(observer, message!("{}: {complaint}", self.images.topic));
            self.complaint = complaint;
        }
    }
}
