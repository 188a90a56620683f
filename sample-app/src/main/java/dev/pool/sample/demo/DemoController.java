package dev.pool.sample.demo;

import dev.pool.spring.PoolExecutor;
import java.util.List;
import java.util.Map;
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
    pool(name)
        .execute(
            () -> {
              throw new IllegalStateException("This task fails on purpose");
            });
  }

  @PostMapping("/stick")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void stick(@PathVariable String name) {
    pool(name).execute(stuckTasks.newTask(name));
  }

  @PostMapping("/release")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void release(@PathVariable String name) {
    stuckTasks.release(name);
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
