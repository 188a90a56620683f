package dev.pool.spring.comparison;

import static dev.pool.spring.comparison.App.executorName;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.ConnectionFactory;
import java.util.List;
import java.util.concurrent.Executor;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.messaging.handler.annotation.SendTo;

/** Three listener containers share an executor of two threads. The broker is in this JVM. */
class JmsTest {
  private static final String BROKER_URL = "vm://comparison?create=false";

  private final BrokerService broker = new BrokerService();
  private final JmsTemplate client = new JmsTemplate(new ActiveMQConnectionFactory(BROKER_URL));
  private final Gate gate = new Gate();

  @Configuration(proxyBeanMethods = false)
  static class Containers {
    @Bean
    DefaultJmsListenerContainerFactory jmsListenerContainerFactory(
        ConnectionFactory connections, @Qualifier("listeners") Executor listeners) {
      DefaultJmsListenerContainerFactory factory = new DefaultJmsListenerContainerFactory();
      factory.setConnectionFactory(connections);
      factory.setTaskExecutor(listeners);
      factory.setSessionTransacted(true);
      factory.setReceiveTimeout(10L);
      return factory;
    }
  }

  record Listeners(Gate gate) {
    @JmsListener(destination = "orders")
    @SendTo("replies")
    String order(String text) {
      gate.pass();
      return reply(text);
    }

    @JmsListener(destination = "invoices")
    @SendTo("replies")
    String invoice(String text) {
      return reply(text);
    }

    @JmsListener(destination = "refunds")
    @SendTo("replies")
    String refund(String text) {
      return reply(text);
    }

    private static String reply(String text) {
      return text + " on " + executorName();
    }
  }

  @BeforeEach
  void startBroker() throws Exception {
    broker.setBrokerName("comparison");
    broker.setPersistent(false);
    broker.setUseJmx(false);
    broker.setUseShutdownHook(false);
    broker.start();
    client.setReceiveTimeout(App.PATIENCE.toMillis());
  }

  @AfterEach
  void stopBroker() throws Exception {
    broker.stop();
  }

  @OnBothSides
  void everyQueueIsRead(Side side) throws Exception {
    gate.open();
    try (App unused = start(side)) {
      assertThatEveryQueueIsRead();
    }
  }

  @OnBothSides
  void everyQueueIsReadAfterARestart(Side side) throws Exception {
    gate.open();
    try (App app = start(side)) {
      app.context().stop();
      app.context().start();
      assertThatEveryQueueIsRead();
    }
  }

  @OnBothSides
  void messageInHandAtCloseIsAnsweredAndNotDeliveredAgain(Side side) throws Exception {
    try (App app = start(side)) {
      client.convertAndSend("orders", "first");
      app.closeWhileHeldAt(gate);
    }
    assertThat(client.receiveAndConvert("replies")).isEqualTo("first on listeners");
    client.convertAndSend("orders", "second");
    assertThat(client.receiveAndConvert("orders")).isEqualTo("second");
  }

  private void assertThatEveryQueueIsRead() {
    List<String> queues = List.of("orders", "invoices", "refunds");
    queues.forEach(queue -> client.convertAndSend(queue, queue));
    assertThat(queues.stream().map(queue -> client.receiveAndConvert("replies")))
        .containsExactlyInAnyOrder(
            "orders on listeners", "invoices on listeners", "refunds on listeners");
  }

  private App start(Side side) {
    return side.with(Containers.class, Listeners.class)
        .features("jms", "activemq")
        .properties("spring.activemq.broker-url=" + BROKER_URL, "spring.jms.cache.enabled=false")
        .bean("gate", Gate.class, gate)
        .executor("listeners", 2)
        .start();
  }
}
