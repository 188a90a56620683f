package dev.pool.internal.task;

import static java.util.Objects.checkIndex;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The results of a {@code map}, which arrive in any order, as a list of fixed size.
 *
 * <p>It keeps them in chunks. One long array would start in the old generation and, though dead,
 * keep its results alive, which costs G1 as much as the tasks that made them.
 */
@SuppressWarnings("serial") // It is written as an ArrayList.
final class Results<R extends @Nullable Object> extends AbstractList<R>
    implements RandomAccess, Serializable {
  private static final int CHUNK = 1_024;
  private static final int FIRST_CHUNK = 16;

  private @Nullable Object[][] chunks = {new Object[FIRST_CHUNK]};
  private int size;

  /** Sets a result, and grows to include its index. */
  void put(int index, @Nullable Object result) {
    int chunk = index / CHUNK;
    if (index >= size) {
      if (chunks[0].length < CHUNK && index >= chunks[0].length) {
        chunks[0] = Arrays.copyOf(chunks[0], Math.min(CHUNK, 2 * Math.min(index, CHUNK)));
      }
      if (chunk >= chunks.length) {
        chunks = Arrays.copyOf(chunks, 2 * chunk);
      }
      size = index + 1;
    }
    if (chunks[chunk] == null) {
      chunks[chunk] = new Object[CHUNK];
    }
    chunks[chunk][index % CHUNK] = result;
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // It holds only results.
  public R get(int index) {
    return (R) chunks[checkIndex(index, size) / CHUNK][index % CHUNK];
  }

  @Override
  public R set(int index, R result) {
    R before = get(index);
    put(index, result);
    return before;
  }

  @Override
  public int size() {
    return size;
  }

  private Object writeReplace() {
    return new ArrayList<>(this);
  }
}
