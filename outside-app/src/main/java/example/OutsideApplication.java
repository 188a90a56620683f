package example;

import org.springframework.aot.AotDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Prints where it runs and which thread served its call, then has to exit by itself. */
@SpringBootApplication
public class OutsideApplication {
  public static void main(String[] args) {
    OrderService orders =
        SpringApplication.run(OutsideApplication.class, args).getBean(OrderService.class);
    System.out.printf(
        "boot=%s java=%d aot=%b thread=%s%n",
        SpringBootVersion.getVersion(),
        Runtime.version().feature(),
        AotDetector.useGeneratedArtifacts(),
        orders.threadName().join());
  }
}
