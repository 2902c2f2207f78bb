//! ROS's messages, and the bags that hold them.

mod bag;
mod fields;
mod mark;
mod picture;
mod pixels;

pub use bag::{MarkedStretch, marked_stretches};
pub(super) use bag::{RosBag, is_ros_bag_file, parts_in};
pub use fields::RosHeader;
pub use mark::RosMark;
pub use picture::RosImage;

/// One message, as a bag stores it and as it travels.
#[derive(Clone, Copy, Debug)]
pub struct RosMessage<'a> {
    /// Its type, such as `sensor_msgs/msg/Image`.
    pub kind: &'a str,
    /// Whether it is serialised as CDR, as in ROS 2, and not as in ROS 1.
    pub is_cdr: bool,
    /// In CDR, they start with the four bytes that tell the byte order.
    pub bytes: &'a [u8],
}

impl RosMessage<'_> {
    /// Whether it has this package and name. Only ROS 2 writes `msg` between them.
    fn is(&self, package: &str, name: &str) -> bool {
        let mut parts = self.kind.split('/');
        parts.next() == Some(package) && parts.next_back() == Some(name)
    }
}
