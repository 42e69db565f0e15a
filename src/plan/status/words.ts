/** A language's status words, separated by commas. A tick writes the first of `done`. */
export interface StatusWords {
  done: string;
  open: string;
  skipped: string;
  /** What a status field or column is called. */
  field: string;
}

export const ENGLISH: StatusWords = {
  done: 'done,complete,completed,finished,implemented,shipped,merged,landed,fixed,resolved,closed,delivered,already done,fully implemented',
  open: 'pending,todo,to do,not started,not yet started,in progress,wip,planned,blocked,on hold,doing,ongoing,incomplete,unfinished,not done,not complete,not completed,not implemented,not yet implemented,partial,partially,partly,ready for dev,in review,needs work,remaining',
  skipped:
    "cancelled,canceled,deferred,postponed,skipped,dropped,abandoned,obsolete,superseded,descoped,won't do,won't fix,wontfix,out of scope,n/a",
  field: 'status,state,progress,done,complete,completed',
};

/** These are a status only where one is expected. In a title they are ordinary words. */
export const OPEN_IN_A_FIELD =
  'open,new,next,up next,ready,review,draft,drafted,approved,backlog,queued,waiting,started,active,missing,failed,failing,tbd,not,no';
export const DONE_IN_A_FIELD = 'yes,passed,passing,verified,deployed,released';

export const LANGUAGES: StatusWords[] = [
  ENGLISH,
  {
    done: 'hecho,hecha,completado,completada,completo,completa,terminado,terminada,finalizado,finalizada,implementado,implementada',
    open: 'pendiente,en progreso,en curso,en proceso,por hacer,sin empezar,no iniciado,no iniciada,bloqueado,bloqueada',
    skipped: 'cancelado,cancelada,pospuesto,descartado',
    field: 'estado,estatus',
  },
  {
    done: 'concluído,concluída,concluido,concluida,feito,feita',
    open: 'pendente,em andamento,em progresso,a fazer,não iniciado,não iniciada',
    skipped: 'adiado,adiada',
    field: 'situação',
  },
  {
    done: 'terminé,terminée,fait,faite,fini,livré',
    open: 'à faire,a faire,en cours,en attente,non commencé,pas commencé,bloqué',
    skipped: 'annulé,abandonné,reporté',
    field: 'statut,état',
  },
  {
    done: 'erledigt,fertig,abgeschlossen,umgesetzt',
    open: 'offen,in arbeit,in bearbeitung,ausstehend,geplant,nicht begonnen,blockiert',
    skipped: 'verworfen,zurückgestellt,entfällt',
    field: 'stand',
  },
  {
    done: 'fatto,completato,completata',
    open: 'da fare,in corso,in attesa',
    skipped: 'annullato',
    field: 'stato',
  },
  {
    done: 'klaar,afgerond,voltooid',
    open: 'te doen,bezig,gepland',
    skipped: 'geannuleerd',
    field: 'voortgang',
  },
  {
    done: 'gotowe,zrobione,ukończone,zakończone',
    open: 'do zrobienia,w toku,w trakcie',
    skipped: 'anulowane',
    field: 'stan',
  },
  {
    done: 'bitti,tamamlandı',
    open: 'bekliyor,beklemede,devam ediyor,yapılacak',
    skipped: 'iptal',
    field: 'durum',
  },
  {
    done: 'готово,сделано,выполнено,выполнен,выполнена,завершено,завершён,завершен,завершена,реализовано',
    open: 'не начато,не начат,не начата,в работе,в процессе,ожидает,запланировано,не готово,не сделано',
    skipped: 'отменено,отложено',
    field: 'статус,состояние',
  },
  {
    done: '已完成,完成,已实现,已實現,已修复',
    open: '未开始,未開始,待开始,待办,待辦,待处理,待开发,待实现,待完成,进行中,進行中,开发中,未完成,未实现,部分完成,计划中',
    skipped: '已取消,取消,暂缓',
    field: '状态,狀態,进度',
  },
  {
    done: '完了,完了済み,済,済み,実装済み,対応済み',
    open: '未着手,未完了,未対応,未実装,作業中,対応中',
    skipped: '中止,見送り',
    field: '状態,ステータス,進捗',
  },
  {
    done: '완료,완료됨',
    open: '대기,예정,진행 중,진행중,미완료,미착수,시작 전',
    skipped: '취소,보류',
    field: '상태',
  },
];
