package dev.pool.sample.shop;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Stands in for a mail server: it writes to the log, and bounces addresses under .invalid. */
@Service
class MailService {
  private static final Logger log = LoggerFactory.getLogger(MailService.class);

  /** Nobody waits for a void method, so its failure goes to the pool's handler. */
  @Async("mail")
  public void confirm(String address, Receipt receipt) {
    if (address.endsWith(".invalid")) {
      throw new IllegalStateException("Mail to " + address + " bounced");
    }
    log.info("Confirmed order {} to {}", receipt.number(), address);
  }
}
