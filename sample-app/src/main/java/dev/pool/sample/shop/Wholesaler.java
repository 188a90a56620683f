package dev.pool.sample.shop;

import org.springframework.stereotype.Service;

/** Stands in for a remote service: it is slow, and sells by the dozen. */
@Service
class Wholesaler {
  private static final int BOX = 12;
  private static final long ANSWER_MILLIS = 50;

  record Offer(String item, long units, long boxes, String thread) {}

  Offer offer(String item, long units) throws InterruptedException {
    Thread.sleep(ANSWER_MILLIS);
    return new Offer(item, units, (units + BOX - 1) / BOX, Thread.currentThread().getName());
  }
}
