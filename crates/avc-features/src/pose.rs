//! The head angle: degrees between the face's forward direction and the camera's axis.

/// From a rotation vector in radians, as in EMOCA's and INFERNO's pose.
///
/// With `turn` the vector's length, `cos angle = cos turn + (z / turn)² (1 - cos turn)`.
///
/// ```
/// let angle = avc_features::head_angle_from_axis_angle([0.0, 30f32.to_radians(), 0.0]);
/// assert!((angle - 30.0).abs() < 1e-3);
/// ```
pub fn head_angle_from_axis_angle(rotation: [f32; 3]) -> f32 {
    let [x, y, z] = rotation.map(f64::from);
    let turn = (x * x + y * y + z * z).sqrt();
    let along_axis = if turn > 0.0 { (z / turn).powi(2) } else { 0.0 };
    degrees(turn.cos() + along_axis * (1.0 - turn.cos()))
}

/// From pitch and yaw in radians, as in OpenFace: `cos angle = cos pitch * cos yaw`.
/// Roll does not turn the face away.
///
/// ```
/// let angle = avc_features::head_angle_from_euler(45f32.to_radians(), 45f32.to_radians());
/// assert!((angle - 60.0).abs() < 1e-4);
/// ```
pub fn head_angle_from_euler(pitch: f32, yaw: f32) -> f32 {
    degrees(f64::from(pitch).cos() * f64::from(yaw).cos())
}

fn degrees(cosine: f64) -> f32 {
    cosine.clamp(-1.0, 1.0).acos().to_degrees() as f32
}
