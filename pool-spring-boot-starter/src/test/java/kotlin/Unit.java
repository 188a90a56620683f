package kotlin;

/** Stands in for Kotlin's class, which Spring and the starter know only by its name. */
public enum Unit {
  INSTANCE
}
