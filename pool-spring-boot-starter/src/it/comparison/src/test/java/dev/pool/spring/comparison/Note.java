package dev.pool.spring.comparison;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** The one entity of the JPA scenarios. */
@Entity
class Note {
  @Id String text;

  Note() {}

  Note(String text) {
    this.text = text;
  }
}
