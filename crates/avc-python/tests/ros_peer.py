"""A camera and a client on Cyclone DDS, which is one of ROS 2's own. It stays on loopback."""

import os
import time
from dataclasses import dataclass

from cyclonedds.core import Policy, Qos
from cyclonedds.domain import DomainParticipant
from cyclonedds.idl import IdlStruct
from cyclonedds.idl import types as t
from cyclonedds.pub import DataWriter
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

os.environ["CYCLONEDDS_URI"] = """
<General>
  <Interfaces><NetworkInterface name="lo"/></Interfaces><AllowMulticast>false</AllowMulticast>
  <MaxMessageSize>65000B</MaxMessageSize><FragmentSize>60000B</FragmentSize>
</General>
<Discovery><ParticipantIndex>auto</ParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers></Discovery>
"""
DOMAIN = 42
ENVIRONMENT = {"ROS_DOMAIN_ID": str(DOMAIN), "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
SENSOR = Qos(Policy.Reliability.BestEffort, Policy.History.KeepLast(5))
RELIABLE = Qos(Policy.Reliability.Reliable(0), Policy.History.KeepLast(1000))


@dataclass
class Header(IdlStruct, typename="std_msgs::msg::dds_::Header_"):
    sec: t.int32
    nanosec: t.uint32
    frame_id: str


@dataclass
class Image(IdlStruct, typename="sensor_msgs::msg::dds_::Image_"):
    header: Header
    height: t.uint32
    width: t.uint32
    encoding: str
    is_bigendian: t.uint8
    step: t.uint32
    data: t.sequence[t.uint8]


@dataclass
class CompressedImage(IdlStruct, typename="sensor_msgs::msg::dds_::CompressedImage_"):
    header: Header
    format: str
    data: t.sequence[t.uint8]


@dataclass
class String(IdlStruct, typename="std_msgs::msg::dds_::String_"):
    data: str


@dataclass
class IdsList(IdlStruct, typename="hri_msgs::msg::dds_::IdsList_"):
    header: Header
    ids: t.sequence[str]


@dataclass
class Expression(IdlStruct, typename="hri_msgs::msg::dds_::Expression_"):
    header: Header
    expression: str
    valence: t.float32
    arousal: t.float32
    confidence: t.float32


@dataclass
class Region(IdlStruct, typename="hri_msgs::msg::dds_::NormalizedRegionOfInterest2D_"):
    header: Header
    xmin: t.float32
    ymin: t.float32
    xmax: t.float32
    ymax: t.float32
    c: t.float32


class Peer:
    def __init__(self):
        self.participant = DomainParticipant(DOMAIN)

    def writer(self, topic, kind, qos=SENSOR):
        return DataWriter(self.participant, Topic(self.participant, f"rt{topic}", kind), qos)

    def reader(self, topic, kind):
        return DataReader(self.participant, Topic(self.participant, f"rt{topic}", kind), RELIABLE)


def now():
    return Header(*divmod(time.time_ns(), 10**9), "eye")


def raw(frame, header):
    return Image(header, *frame.shape[:2], "rgb8", 0, 3 * frame.shape[1], frame.tobytes())


def taken(reader):
    return [sample for sample in reader.take(1000) if hasattr(sample, "__idl_typename__")]
