//! ROS 2's naming rules and environment variables, on top of DDS.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::net::Ipv4Addr;

use rustdds::no_key::{
    DataWriterCdr, Decode, DefaultDecoder, DeserializerAdapter, SimpleDataReader,
};
use rustdds::policy::{Durability, History, Reliability, ResourceLimits};
use rustdds::{
    DomainParticipant, DomainParticipantBuilder, Duration, Publisher, QosPolicies,
    QosPolicyBuilder, RepresentationIdentifier, Subscriber, Topic, TopicKind,
};
use serde::Serialize;

use crate::Error;

/// The highest for which DDS has ports.
const LAST_DOMAIN: u16 = 232;
/// Bytes for the packets of several raw images. Linux caps it at `net.core.rmem_max`.
const RECEIVE_BUFFER: usize = 32 << 20;

/// Gives each message as its bytes, as a bag stores it.
pub(super) type Subscription = SimpleDataReader<Vec<u8>, AsStored>;

pub(super) struct Network {
    participant: DomainParticipant,
    publisher: Publisher,
    subscriber: Subscriber,
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Ros(avc_jobs::Message::of(cause))
}

/// The domain, and whether it is kept to this machine.
fn scope(variable: impl Fn(&str) -> Option<String>) -> Result<(u16, bool), Error> {
    let given = |name: &str| {
        variable(name).map(|value| value.trim().to_uppercase()).filter(|value| !value.is_empty())
    };
    let domain = given("ROS_DOMAIN_ID").unwrap_or("0".into());
    let Some(domain) = domain.parse().ok().filter(|&number| number <= LAST_DOMAIN) else {
        return Err(failure(format!(
            "ROS_DOMAIN_ID is `{domain}`, and must be 0 to {LAST_DOMAIN}"
        )));
    };
    let is_local = match given("ROS_AUTOMATIC_DISCOVERY_RANGE").as_deref() {
        None | Some("SUBNET" | "SYSTEM_DEFAULT") => false,
        Some("LOCALHOST") => true,
        Some(other) => {
            return Err(failure(format!(
                "ROS_AUTOMATIC_DISCOVERY_RANGE is `{other}`, so no camera can be found; set it to LOCALHOST or SUBNET"
            )));
        }
    };
    Ok((domain, is_local || given("ROS_LOCALHOST_ONLY").is_some_and(|value| value != "0")))
}

/// The last `depth` messages are kept, and a writer never waits for a slow reader.
fn quality(is_reliable: bool, depth: i32) -> QosPolicies {
    let reliable = Reliability::Reliable { max_blocking_time: Duration::ZERO };
    QosPolicyBuilder::new()
        .reliability(if is_reliable { reliable } else { Reliability::BestEffort })
        .durability(Durability::Volatile)
        .history(History::KeepLast { depth })
        .resource_limits(ResourceLimits {
            max_samples: depth,
            max_instances: 1,
            max_samples_per_instance: depth,
        })
        .build()
}

impl Network {
    pub(super) fn join() -> Result<Self, Error> {
        let (domain, is_local) = scope(|name| std::env::var(name).ok())?;
        let mut builder =
            DomainParticipantBuilder::new(domain).socket_receive_buffer_size(RECEIVE_BUFFER);
        if is_local {
            builder = builder.with_only_networks([Ipv4Addr::LOCALHOST]);
        }
        let participant = builder.build().map_err(failure)?;
        Ok(Self {
            publisher: participant.create_publisher(&QosPolicies::qos_none()).map_err(failure)?,
            subscriber: participant.create_subscriber(&QosPolicies::qos_none()).map_err(failure)?,
            participant,
        })
    }

    /// Each topic that somebody publishes, by its name in ROS.
    pub(super) fn offers(&self) -> BTreeMap<String, Offer> {
        let mut offers = BTreeMap::new();
        for writer in self.participant.discovered_writers() {
            let about = writer.publication_topic_data;
            let Some(topic) = about.topic_name.strip_prefix("rt") else { continue };
            let kind =
                about.type_name.trim_end_matches('_').replace("::dds_", "").replace("::", "/");
            let offer = offers.entry(topic.to_owned()).or_insert(Offer { kind, is_reliable: true });
            offer.is_reliable &= about.reliability != Some(Reliability::BestEffort);
        }
        offers
    }

    pub(super) fn subscribe(
        &self,
        topic: &str,
        offer: &Offer,
        depth: i32,
    ) -> Result<Subscription, Error> {
        let quality = quality(offer.is_reliable, depth);
        let topic = self.topic(topic, &offer.kind, &quality)?;
        self.subscriber.create_simple_datareader_no_key(&topic, Some(quality)).map_err(failure)
    }

    pub(super) fn advertise<M: Serialize>(
        &self,
        topic: &str,
        kind: &str,
    ) -> Result<DataWriterCdr<M>, Error> {
        let quality = quality(true, 64);
        let topic = self.topic(topic, kind, &quality)?;
        self.publisher.create_datawriter_no_key(&topic, Some(quality)).map_err(failure)
    }

    fn topic(&self, name: &str, kind: &str, quality: &QosPolicies) -> Result<Topic, Error> {
        let (package, kind) = kind.rsplit_once('/').unwrap_or_default();
        let kind = format!("{}::dds_::{kind}_", package.replace('/', "::"));
        self.participant
            .create_topic(format!("rt{name}"), kind, quality, TopicKind::NoKey)
            .map_err(failure)
    }
}

/// How a topic is published.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Offer {
    /// Such as `sensor_msgs/msg/Image`.
    pub(super) kind: String,
    /// A reliable subscriber gets nothing from a publisher that is not.
    pub(super) is_reliable: bool,
}

/// Decodes nothing.
#[derive(Clone)]
pub(super) struct AsStored;

impl DeserializerAdapter<Vec<u8>> for AsStored {
    type Error = Infallible;
    type Decoded = Vec<u8>;

    fn supported_encodings() -> &'static [RepresentationIdentifier] {
        use RepresentationIdentifier as Encoding;
        &[Encoding::CDR_LE, Encoding::CDR_BE, Encoding::XCDR2_LE, Encoding::XCDR2_BE]
    }

    fn transform_decoded(bytes: Vec<u8>) -> Vec<u8> {
        bytes
    }
}

impl DefaultDecoder<Vec<u8>> for AsStored {
    type Decoder = Self;
    const DECODER: Self = Self;
}

impl Decode<'_, Vec<u8>> for AsStored {
    type Error = Infallible;

    fn decode_bytes(
        self,
        bytes: &[u8],
        encoding: RepresentationIdentifier,
    ) -> Result<Vec<u8>, Infallible> {
        Ok([&encoding.to_bytes()[..], &[0, 0], bytes].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scope_with(name: &str, value: &str) -> Option<(u16, bool)> {
        scope(|asked| (asked == name).then(|| value.to_owned())).ok()
    }

    #[test]
    fn the_environment_chooses_the_domain_and_keeps_it_local() {
        assert_eq!(scope_with("ROS_DOMAIN_ID", "7"), Some((7, false)));
        assert_eq!(scope_with("ROS_DOMAIN_ID", "233"), None);
        assert_eq!(scope_with("ROS_LOCALHOST_ONLY", "1"), Some((0, true)));
        assert_eq!(scope_with("ROS_LOCALHOST_ONLY", "0"), Some((0, false)));
        assert_eq!(scope_with("ROS_AUTOMATIC_DISCOVERY_RANGE", "localhost"), Some((0, true)));
        assert_eq!(scope_with("ROS_AUTOMATIC_DISCOVERY_RANGE", "OFF"), None);
    }
}
