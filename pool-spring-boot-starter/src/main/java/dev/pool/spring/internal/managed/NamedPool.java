package dev.pool.spring.internal.managed;

/** Marks the bean of a configured pool, for the packages that lie below the beans' classes. */
public interface NamedPool {
  String name();
}
