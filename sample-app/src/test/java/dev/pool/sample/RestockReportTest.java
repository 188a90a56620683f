package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RestockReportTest extends RunningShop {
  @Test
  void reportHasALineForEachItemInOrderFromThePoolsThreads() {
    List<String> items = List.of("tea-a", "tea-b", "tea-c", "tea-d", "tea-e");
    items.forEach(item -> order("ada@example.com", item, 13));
    testPools.awaitIdle();

    List<JsonNode> lines =
        json(get("/reports/restock").body())
            .valueStream()
            .filter(line -> items.contains(line.path("item").asString()))
            .toList();

    assertThat(lines).map(line -> line.path("item").asString()).isEqualTo(items);
    assertThat(lines).map(line -> line.path("boxes").asInt()).containsOnly(2);
    assertThat(lines).allMatch(line -> line.path("thread").asString().startsWith("analytics-"));
  }
}
