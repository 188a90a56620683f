package dev.pool.spring.comparison;

import org.springframework.data.repository.CrudRepository;

interface Notes extends CrudRepository<Note, String> {}
