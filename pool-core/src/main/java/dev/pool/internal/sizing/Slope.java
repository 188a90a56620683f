package dev.pool.internal.sizing;

/** A straight line through weighted points, by least squares. */
final class Slope {
  private double weight;
  private double meanX;
  private double meanY;
  private double spread;
  private double covariance;

  void add(double x, double y, double pointWeight) {
    if (pointWeight > 0) {
      weight += pointWeight;
      double fromMean = x - meanX;
      meanX += fromMean * pointWeight / weight;
      meanY += (y - meanY) * pointWeight / weight;
      spread += pointWeight * fromMean * (x - meanX);
      covariance += pointWeight * fromMean * (y - meanY);
    }
  }

  /** Returns the slope, or 0 while all points lie at one x. */
  double value() {
    return spread > 0 ? covariance / spread : 0;
  }
}
