package example;

import org.springframework.aot.AotDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Checks where it runs and which thread served its call, then has to exit by itself. */
@SpringBootApplication
public class OutsideApplication {
  public static void main(String[] args) {
    OrderService orders =
        SpringApplication.run(OutsideApplication.class, args).getBean(OrderService.class);
    String found =
        String.format(
            "boot=%s java=%d thread=%s aot=%b",
            SpringBootVersion.getVersion(),
            Runtime.version().feature(),
            orders.threadName().join(),
            AotDetector.useGeneratedArtifacts());
    if (!found.equals(args[0])) {
      throw new AssertionError("Expected '" + args[0] + "' but found '" + found + "'.");
    }
    System.out.println(found);
  }
}
