package dev.pool.sample.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.test.AutoConfigureTestPools;
import dev.pool.spring.test.TestPools;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@AutoConfigureTestPools
@Timeout(180)
class LedgerServiceTest {
  private static final int ORDERS = 500;

  @Autowired LedgerService ledger;
  @Autowired TestPools pools;

  @Test
  void eachCustomersLinesKeepTheirOrderAndAddUp() {
    List<String> customers = List.of("ada@example.com", "bob@example.com");
    for (String customer : customers) {
      for (int number = 1; number <= ORDERS; number++) {
        ledger.append(new Order(customer, "cup", 2), new Receipt(number, "cup", 2, "test"));
      }
    }

    pools.awaitIdle();

    List<LedgerService.Line> expected =
        LongStream.rangeClosed(1, ORDERS).mapToObj(n -> new LedgerService.Line(n, 2 * n)).toList();
    assertThat(customers).map(ledger::linesOf).containsExactly(expected, expected);
  }
}
