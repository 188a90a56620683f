package dev.pool.internal.admission;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lanes of a share of all hashes. Its monitor guards it, them and their members.
 *
 * <p>It is a search tree, kept balanced by random weights, whose nodes are the lanes themselves.
 * Unlike a map it has no table to outlast its keys, and it removes a lane without allocating and
 * without asking any key.
 *
 * <p>The order is by hash, then by kind, and within a kind by {@code compareTo}. A kind is a class
 * whose keys compare with each other. As in a {@code HashMap}, that is used only where many keys
 * have one hash. All other lanes are {@link #UNSORTED}.
 */
final class Shelf {
  private static final int UNSORTED = 0;
  private static final int CROWD = 8;
  private static final AtomicInteger LAST_KIND = new AtomicInteger(UNSORTED);
  private static final ClassValue<Integer> KINDS =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          for (Type implemented : type.getGenericInterfaces()) {
            if (implemented instanceof ParameterizedType generic
                && generic.getRawType() == Comparable.class
                && generic.getActualTypeArguments()[0] == type) {
              return LAST_KIND.incrementAndGet();
            }
          }
          return UNSORTED;
        }
      };

  private @Nullable Lane root;
  private int lastWeight;

  /**
   * Finds most lanes without the monitor, so that a key's {@code equals} seldom runs under it. The
   * result counts if the shelf then {@link #holds} it.
   */
  @Nullable Lane guess(Object key, int hash) {
    Lane lane = topOf(root, hash);
    return lane != null && isFor(lane, key) ? lane : null;
  }

  boolean holds(Lane lane) {
    return lane == root || lane.parent != null;
  }

  @Nullable Lane find(Object key, int hash) {
    Lane top = topOf(root, hash);
    if (top == null || isFor(top, key)) {
      return top;
    }
    int kind = KINDS.get(key.getClass());
    Lane found = search(top, key, hash, kind, kind);
    // Keys of different classes can be equal, too.
    found = found != null ? found : search(top, key, hash, UNSORTED, kind - 1);
    return found != null ? found : search(top, key, hash, kind + 1, Integer.MAX_VALUE);
  }

  private static boolean isFor(Lane lane, Object key) {
    return key == lane.key || key.equals(lane.key);
  }

  /** Returns the lane with this hash that all others with it are below. */
  private static @Nullable Lane topOf(@Nullable Lane from, int hash) {
    Lane lane = from;
    while (lane != null && lane.hash != hash) {
      lane = hash < lane.hash ? lane.left : lane.right;
    }
    return lane;
  }

  /** Searches the lanes that have this hash and a kind in this range. */
  private static @Nullable Lane search(
      @Nullable Lane from, Object key, int hash, int lowest, int highest) {
    Lane lane = lowest > highest ? null : topOf(from, hash);
    while (lane != null) {
      int side = lane.kind < lowest ? 1 : lane.kind > highest ? -1 : compare(key, lane);
      if (side == 0) {
        Lane found = isFor(lane, key) ? lane : search(lane.left, key, hash, lowest, highest);
        if (found != null) {
          return found;
        }
      }
      lane = topOf(side < 0 ? lane.left : lane.right, hash);
    }
    return null;
  }

  @SuppressWarnings("unchecked")
  private static int compare(Object key, Lane lane) {
    boolean sorted = lane.kind != UNSORTED && key.getClass() == lane.key.getClass();
    return sorted ? ((Comparable<Object>) key).compareTo(lane.key) : 0;
  }

  /** Counts the lanes with this hash, but not beyond {@code most}. */
  private static int count(@Nullable Lane from, int hash, int most) {
    Lane top = most == 0 ? null : topOf(from, hash);
    if (top == null) {
      return 0;
    }
    int counted = 1 + count(top.left, hash, most - 1);
    return counted + count(top.right, hash, most - counted);
  }

  /** Adds a lane whose key has none. If the key throws, nothing has changed. */
  void add(Lane lane) {
    if (root == null) {
      root = lane;
      return;
    }
    if (count(root, lane.hash, CROWD) == CROWD) {
      lane.kind = KINDS.get(lane.key.getClass());
    }
    Lane parent = root;
    boolean before = false;
    for (Lane next = parent; next != null; next = before ? next.left : next.right) {
      parent = next;
      before =
          lane.hash != next.hash
              ? lane.hash < next.hash
              : lane.kind != next.kind ? lane.kind < next.kind : compare(lane.key, next) < 0;
    }
    lane.weight = nextWeight();
    attach(parent, before, lane);
    while (lane.parent != null && lane.parent.weight < lane.weight) {
      lift(lane, lane.parent);
    }
  }

  private int nextWeight() {
    lastWeight += 0x9E3779B9;
    int mixed = (lastWeight ^ lastWeight >>> 16) * 0x85EBCA6B;
    return (mixed ^ mixed >>> 13) * 0xC2B2AE35;
  }

  void remove(Lane lane) {
    while (lane.left != null && lane.right != null) {
      lift(lane.left.weight > lane.right.weight ? lane.left : lane.right, lane);
    }
    replace(lane, lane.left != null ? lane.left : lane.right);
    lane.parent = null;
    lane.left = null;
    lane.right = null;
  }

  /** Rotates a lane above its parent. */
  private void lift(Lane lane, Lane parent) {
    boolean wasLeft = parent.left == lane;
    replace(parent, lane);
    attach(parent, wasLeft, wasLeft ? lane.right : lane.left);
    attach(lane, !wasLeft, parent);
  }

  private void replace(Lane old, @Nullable Lane heir) {
    attach(old.parent, old.parent != null && old.parent.left == old, heir);
  }

  private void attach(@Nullable Lane parent, boolean left, @Nullable Lane child) {
    if (parent == null) {
      root = child;
    } else if (left) {
      parent.left = child;
    } else {
      parent.right = child;
    }
    if (child != null) {
      child.parent = parent;
    }
  }

  void forEach(Consumer<Lane> action) {
    forEach(root, action);
  }

  private static void forEach(@Nullable Lane from, Consumer<Lane> action) {
    for (Lane lane = from; lane != null; lane = lane.right) {
      forEach(lane.left, action);
      action.accept(lane);
    }
  }
}
