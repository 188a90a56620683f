package dev.pool.sample;

import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Answers 503 when a pool refuses a request's task, or drops it and so cancels its future. */
@RestControllerAdvice
class Overload {
  @ExceptionHandler({RejectedExecutionException.class, CancellationException.class})
  ProblemDetail tryAgainLater(RuntimeException cause) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, cause.getMessage());
  }
}
