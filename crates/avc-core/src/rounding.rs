/// A value as it is shown with so many decimals. It is never a negative zero.
///
/// ```
/// assert_eq!(format!("{:.2}", avc_core::rounded(-0.001, 2)), "0.00");
/// ```
pub fn rounded(value: impl Into<f64>, decimals: i32) -> f64 {
    let value = value.into();
    if value.abs() < 0.5 / 10f64.powi(decimals) { 0.0 } else { value }
}
