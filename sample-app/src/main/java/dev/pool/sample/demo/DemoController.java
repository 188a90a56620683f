package dev.pool.sample.demo;

import dev.pool.DropReason;
import dev.pool.spring.PoolExecutor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/demo/{name}")
class DemoController {
  private final Map<String, PoolExecutor> pools;
  private final StuckTasks stuckTasks;

  DemoController(Map<String, PoolExecutor> pools, StuckTasks stuckTasks) {
    this.pools = pools;
    this.stuckTasks = stuckTasks;
  }

  @PostMapping("/burst")
  List<Burst.Outcome> burst(@PathVariable String name) throws InterruptedException {
    return Burst.send(pool(name));
  }

  @PostMapping("/fail")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void fail(@PathVariable String name) {
    send(
        name,
        () -> {
          throw new IllegalStateException("This task fails on purpose");
        });
  }

  @PostMapping("/stick")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void stick(@PathVariable String name) {
    send(name, stuckTasks.newTask(name));
    stuckTasks.accepted(name);
  }

  @PostMapping("/release")
  Map<String, Boolean> release(@PathVariable String name) {
    return Map.of("anyStuck", stuckTasks.release(name));
  }

  /** {@code execute} does not say that the policy dropped the task, but the pool's counts do. */
  private void send(String name, Runnable task) {
    PoolExecutor pool = pool(name);
    long before = pool.stats().droppedCount(DropReason.DISCARDED);
    pool.execute(task);
    if (pool.stats().droppedCount(DropReason.DISCARDED) > before) {
      throw new RejectedExecutionException("The pool is full, and its policy dropped the task.");
    }
  }

  private PoolExecutor pool(String name) {
    PoolExecutor pool = pools.get(name);
    if (pool == null) {
      throw new ResponseStatusException(
          HttpStatus.NOT_FOUND,
          "No pool is named '" + name + "'. There are " + pools.keySet() + ".");
    }
    return pool;
  }
}
